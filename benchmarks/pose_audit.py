"""Audits drivers' poses by other means than the code that made them.

    python benchmarks/pose_audit.py --shots 100 --frames 20

The poser casts rays from the bones of the clothed figure. This takes the bare body instead, and
finds what lies inside it by winding numbers. Angles are read back with SciPy.
"""

import argparse
import json
from collections import Counter

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from synthgen.config.load import load_config
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import supplies_for
from synthgen.geometry.mesh import join
from synthgen.people.anatomy import PART_OF_BONE, BodyPart
from synthgen.people.body import build_body
from synthgen.people.figure import Skinned
from synthgen.people.skeleton import INDEX, SIDES
from synthgen.people.traits import sample_traits
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.worlds.cabin.fitting import fit_driver

SAMPLES_PER_SQUARE_METRE = 20_000
NOTICED = 0.004  # shallower contact is not followed up


def winding_numbers(points, triangles):
    """1 inside a closed mesh and 0 outside (Van Oosterom and Strackee's solid angle)."""
    a, b, c = (triangles[:, corner] - points[:, None] for corner in range(3))
    la, lb, lc = (np.linalg.norm(v, axis=-1) for v in (a, b, c))
    below = la * lb * lc + (a * b).sum(-1) * lc + (b * c).sum(-1) * la + (c * a).sum(-1) * lb
    return np.arctan2((a * np.cross(b, c)).sum(-1), below).sum(axis=1) / (2 * np.pi)


def deepest_inside(points, mesh, whole):
    """How far under `mesh` the deepest of the points lies that is inside the closed `whole`."""
    normals, centres = mesh.face_normals(), mesh.vertices[mesh.faces].mean(axis=1)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    distance, face = cKDTree(centres).query(points, distance_upper_bound=0.08)
    points, face = points[distance < np.inf], face[distance < np.inf]
    depth = ((centres[face] - points) * normals[face]).sum(axis=1)
    suspects = np.argsort(-depth)[: min((depth > NOTICED).sum(), 24)]
    inside = winding_numbers(points[suspects], whole.vertices[whole.faces]) > 0.5
    return float(depth[suspects][inside].max(initial=0))


def surface_points(mesh, low, high, rng):
    areas = np.linalg.norm(mesh.face_normals(), axis=1) / 2
    faces = np.repeat(np.arange(len(areas)), rng.poisson(areas * SAMPLES_PER_SQUARE_METRE))
    points = np.einsum(
        "nc,ncx->nx", rng.dirichlet([1, 1, 1], len(faces)), mesh.vertices[mesh.faces[faces]]
    )
    return points[((points > low) & (points < high)).all(axis=1)]


def broken_limits(pose, joints):
    """Names of the angles that are outside the ranges of motion."""

    def euler(order, *names):
        turn = np.linalg.multi_dot([np.eye(3), *(pose.rotations[INDEX[name]] for name in names)])
        return Rotation.from_matrix(turn).as_euler(order, degrees=True)

    def bend(side, *names):
        a, b, c = (joints.position(f"{side}_{name}") for name in names)
        cosine = (b - a) @ (c - b) / np.linalg.norm(b - a) / np.linalg.norm(c - b)
        return np.degrees(np.arccos(np.clip(cosine, -1, 1)))

    neck, back = (
        euler("ZXY", "neck", "upper_neck", "head"),
        euler("ZXY", "spine1", "spine2", "spine3", "chest"),
    )
    checks = [
        *zip(("neck turn", "neck flexion", "neck lean"), neck, (-60, -45, -45), (60, 45, 45)),
        *zip(("back turn", "back flexion", "back lean"), back, (-45, -80, -35), (45, 25, 35)),
    ]
    for side, sign in SIDES.items():
        elbow, knee, hip = (euler("XYZ", f"{side}_{name}") for name in ("elbow", "knee", "hip"))
        wrist = euler("ZYX", f"{side}_wrist")
        upper_arm = joints.orientation("chest").T @ joints.orientation(f"{side}_shoulder")
        *_, z, w = Rotation.from_matrix(upper_arm).as_quat(canonical=True)
        checks += [
            ("shoulder extension", np.degrees(np.arcsin(upper_arm[1, 2])), -90, 60),
            ("shoulder rotation", sign * np.degrees(2 * np.arctan2(z, w)), -90, 70),
            ("elbow", bend(side, "shoulder", "elbow", "wrist"), 0, 150),
            ("elbow backwards", elbow[0], 0, 150),
            ("elbow sideways", np.abs(elbow[1:]).max(), 0, 0),
            ("pronation", wrist[0], -80, 80),
            ("wrist flexion", sign * wrist[1], -70, 80),
            ("wrist deviation", wrist[2], -30, 20),
            ("hip flexion", hip[0], -20, 120),
            ("hip abduction", -sign * hip[1], -30, 45),
            ("hip rotation", hip[2], -45, 45),
            ("knee", -knee[0], 0, 135),
            ("knee sideways", np.abs(knee[1:]).max(), 0, 0),
            ("ankle", euler("ZXY", f"{side}_ankle")[1], -50, 20),
        ]
    return [name for name, angle, low, high in checks if not low - 0.01 <= angle <= high + 0.01]


def grip_gap(driver, joints, side):
    """From the rim's surface to the farthest of the middle finger's knuckles and its tip."""
    wheel = driver.seating.marks.wheel
    finger = [joints.position(f"{side}_middle{n}") for n in ("1", "2", "3", "_tip")]
    x, y, z = wheel.car_from_wheel.inverse().apply(finger).T
    return float(np.hypot(np.hypot(x, y) - wheel.radius, z).max() - wheel.grip_radius)


class Audit:
    """One shot's driver and car."""

    def __init__(self, config, index):
        plan = plan_shot(config, index)
        figure = supplies_for(config, plan).person("driver")
        self.options, self.seed = config.world, plan.seed.child("world")
        self.fitted = fit_driver(self.seed, self.options, figure)
        self.driver, self.skeleton = self.fitted.driver, figure.skeleton

        person = Seed(config.seed).child("person", plan.identity)
        body = build_body(person, sample_traits(person, config.people))
        self.skin, used = body.skin.subset(slice(None))
        self.flesh = Skinned(self.skin.vertices, body.base.weights[used])
        parts = PART_OF_BONE[self.flesh.weights.toarray().argmax(axis=1)]
        self.torso = (parts == BodyPart.TORSO)[self.skin.faces].all(axis=1)
        self.limbs = self._free_limbs(parts)
        hard = [c for c in self.fitted.car if c != Category.SEAT]
        car = join(*(part.mesh for category in hard for part in self.fitted.car[category]))
        hip = self.driver.seating.pelvis
        self.car = surface_points(
            car, hip - [0.9, 0.6, 0.5], hip + [0.9, 1.3, 1.2], np.random.default_rng(0)
        )

    def _free_limbs(self, parts):
        """The limbs, less the halves of the upper arms and thighs that are joined to the torso."""
        free = parts > BodyPart.TORSO
        for side in SIDES:
            for limb, root, end in (("upper_arm", "shoulder", "elbow"), ("thigh", "hip", "knee")):
                to_root, to_end = (
                    np.linalg.norm(self.skin.vertices - self.skeleton.at(f"{side}_{joint}"), axis=1)
                    for joint in (root, end)
                )
                free &= (parts != BodyPart.of(side, limb)) | (to_end < to_root)
        return free

    def frame(self, number):
        return self.driver.sample(self.seed.child("frame", number), self.options)

    def depths(self, pose):
        """How far the body is inside the car, and how far a limb is inside the torso."""
        body = self.skin.with_vertices(self.flesh.posed(self.skeleton.skinning(pose)))
        just_outside = (body.vertices + 0.001 * body.vertex_normals())[self.limbs]
        return (
            deepest_inside(self.car, body, body),
            deepest_inside(just_outside, body.subset(self.torso)[0], body),
        )

    def measure(self, frame):
        joints = self.skeleton.joints(frame.pose)
        in_car, in_torso = self.depths(frame.pose)
        gripping = [side for side in SIDES if frame.attributes[f"{side}_hand"] == "wheel"]
        return {
            "wrist_error": max(
                np.linalg.norm(joints.position(f"{side}_wrist") - frame.wrist_goals[side])
                for side in SIDES
            ),
            "grip_gap": max((grip_gap(self.driver, joints, side) for side in gripping), default=0),
            "inside_car": in_car,
            "inside_torso": in_torso,
            "broken_limits": len(broken_limits(frame.pose, joints)),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--shots", type=int, default=100)
    parser.add_argument("--frames", type=int, default=20)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=YAML")
    args = parser.parse_args()
    config = load_config("driver", args.set)
    rows, counts = [], Counter()
    for index in range(args.shots):
        audit = Audit(config, index)
        counts.update({"rejected_fits": audit.fitted.rejected, audit.fitted.spec.kind: 1})
        for number in range(args.frames):
            frame = audit.frame(number)
            rows.append(audit.measure(frame))
            counts.update(frame.attributes[f"{side}_hand"] for side in SIDES)
            counts["rejected_poses"] += frame.attributes["rejected_poses"]
    worst = {name: round(float(max(row[name] for row in rows)), 5) for name in rows[0]}
    over = sum(max(row["inside_car"], row["inside_torso"]) > 0.01 for row in rows)
    print(json.dumps({"poses": len(rows), "worst": worst, "over_1_cm": over, **counts}))


if __name__ == "__main__":
    main()
