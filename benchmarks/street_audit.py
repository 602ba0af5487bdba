"""Audits streets by other means than the code that planned them.

    python benchmarks/street_audit.py overlaps --shots 200
    python benchmarks/street_audit.py built --shots 20

`overlaps` poses everyone through 30 s, and tests their bones against other people's trunks, the
boxes round vehicles and the footprints of buildings and street furniture. `built` casts each bone
into the scenery's own triangles instead, and has the labeller say who is far and who is hidden.
To save time a few figures are used again and again, and `overlaps` draws vehicles as boxes.
"""

import argparse
import json
from collections import Counter
from dataclasses import fields
from functools import cache
from unittest import mock

import numpy as np

from synthgen.config.load import load_config
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import supplies_for
from synthgen.geometry.mesh import join
from synthgen.geometry.rays import Bvh
from synthgen.geometry.shapes import rounded_box
from synthgen.labels.view import Labeller
from synthgen.people.attire import Occasion
from synthgen.people.person import build_person
from synthgen.people.skeleton import INDEX, PARENTS
from synthgen.scene.scene import Performance
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Matte, Part, triangles
from synthgen.worlds.contract import Supplies
from synthgen.worlds.street.build import build, plan_street
from synthgen.worlds.traffic.populate import populate

EVERY_RIG = "world.rig={on_board: 3, head: 1, fixed: 1, free: 1}"
LIMBS = ("elbow", "wrist", "knee", "ankle")
BONES = [
    INDEX[name]
    for name in ("spine2", "chest", "head", "head_top")
    + tuple(
        f"{side}_{joint}" for side in ("left", "right") for joint in ("shoulder", "hip", *LIMBS)
    )
]
TRUNK_RADIUS = 0.15
# What a bone may cross without being in a wall: soles, toes in grass, and leaves.
SOFT = {Category.TERRAIN, Category.VEGETATION}


@cache
def figure(number, is_grown_up):
    options = load_config("street", ["people.age=[18, 65]"] * is_grown_up).people
    seed = Seed(1).child("person", number)
    return build_person(seed, seed.child("clothes"), options, Occasion("mild", "pedestrian"))


class Thrifty(Supplies):
    figures = 16

    def person(self, job, number=0, season=None, age=None):
        return figure(0, True) if age else figure(self.identity(number) % self.figures, False)


def thrifty_supplies(config, shot):
    supplies = supplies_for(config, plan_shot(config, shot))
    return Thrifty(*(getattr(supplies, field.name) for field in fields(supplies)))


def as_a_box(spec, _is_lit):
    box = rounded_box([spec.width, spec.length, spec.body.roof], 0.001, 1)
    return (Part(box.moved([0, 0, spec.body.roof / 2]), Matte()),)


def joints(instance, time):
    """(J, 3) in the world."""
    posed = instance.shape.figure.skeleton.joints(instance.shape.poses.at(time))
    return instance.world_from_object.at(time).apply(posed.positions)


def in_other_people(bodies):
    """How many pairs have a bone of one within the other's trunk or head."""
    points = bodies[:, BONES]
    low, high = bodies[:, INDEX["pelvis"]], bodies[:, INDEX["head"]]
    spine = (high - low)[:, None, None]
    offsets = points - low[:, None, None]
    shares = np.clip((offsets * spine).sum(-1) / (spine**2).sum(-1), 0, 1)
    gaps = np.linalg.norm(offsets - shares[..., None] * spine, axis=-1).min(axis=-1)
    return int((gaps + np.eye(len(bodies)) < TRUNK_RADIUS).sum())


def in_boxes(points, frames, bounds):
    """(P, B) whether any of each group of (P, N, 3) points is within each box."""
    turns = np.array([frame.rotation for frame in frames])
    places = np.array([frame.translation for frame in frames])
    near = np.linalg.norm(points[:, :1, :2] - places[:, :2], axis=-1) < 14
    groups, boxes = np.nonzero(near)
    local = (points[groups] - places[boxes, None]) @ turns[boxes]
    near[groups, boxes] = (
        ((local > bounds[boxes, :1]) & (local < bounds[boxes, 1:])).all(-1).any(-1)
    )
    return near


def in_footprints(points, footprints, wanted):
    """(P,) whether any of each group of (P, N, 3) points is over one of the wanted rectangles."""
    centres, sizes = footprints.centres[wanted], footprints.sizes[wanted]
    reach = np.hypot(*sizes.T) / 2 + 1.5
    groups, which = np.nonzero(np.linalg.norm(points[:, :1, :2] - centres, axis=-1) < reach)
    offsets = points[groups, :, :2] - centres[which, None]
    local = (offsets @ [1, 1j]) * np.exp(-1j * footprints.headings[wanted][which, None])
    inside = (abs(local.imag) < sizes[which, :1] / 2) & (abs(local.real) < sizes[which, 1:] / 2)
    return np.bincount(groups, inside.any(axis=1), len(points)) > 0


def count_overlaps(instances, plan, times):
    people = [each for each in instances if isinstance(each.shape, Performance)]
    vehicles = [each for each in instances if Category.CAR <= each.category <= Category.MOTORCYCLE]
    vehicles += [each for each in instances if each.category == Category.EGO_VEHICLE]
    extent = cache(lambda parts: np.percentile(triangles(parts).vertices, [0, 100], axis=0))
    bounds = np.array([extent(each.parts) for each in vehicles])
    # A line of points round each vehicle, at the height of its bumpers.
    rim = np.array([(x, y, 0) for x in (0.02, 0.98) for y in np.linspace(0.02, 0.98, 7)])
    rims = bounds[:, :1] * [1, 1, 0] + rim * (bounds[:, 1:] - bounds[:, :1]) + [0, 0, 0.5]
    is_own = [[p.world_from_object is v.world_from_object for v in vehicles] for p in people]
    is_bench = np.isin(np.arange(len(plan.obstacles.sizes)), _benches(plan))
    found = Counter()
    for time in times:
        frames = [each.world_from_object.at(time) for each in vehicles]
        corners = np.array([frame.apply(points) for frame, points in zip(frames, rims)])
        crashes = in_boxes(corners, frames, bounds) & ~np.eye(len(frames), dtype=bool)
        found["vehicle_in_vehicle"] += int(crashes.sum())
        if not people:
            continue
        bodies = np.array([joints(each, time) for each in people])
        sits = np.array([each.states.at(time)["action"] == "sit" for each in people])
        walled = in_footprints(bodies[:, BONES], plan.obstacles, ~is_bench)
        walled |= in_footprints(bodies[:, BONES], plan.obstacles, is_bench) & ~sits
        run_over = in_boxes(bodies[:, BONES], frames, bounds) & ~np.array(is_own)
        found["person_frames"] += len(people)
        found["person_in_person"] += in_other_people(bodies)
        found["person_in_vehicle"] += int(run_over.sum())
        found["person_in_wall_or_fixture"] += int(walled.sum())
    return found


def _benches(plan):
    return [number for number, fixture in enumerate(plan.fixtures) if fixture.kind == "bench"]


def audit_overlaps(config, shot):
    supplies = thrifty_supplies(config, shot)
    seed = supplies.seed.child("world")
    plan = plan_street(config.world, seed)
    with mock.patch("synthgen.worlds.traffic.models.build_vehicle", as_a_box):
        life = populate(config.world, seed, supplies, plan, "mild", False)
    return count_overlaps(life.instances, plan, supplies.times)


def through_scenery(scene):
    """Counts bones above the ankle that cross a triangle of anything that stands still."""
    people = [each for each in scene.instances if isinstance(each.shape, Performance)]
    bodies = np.array([[joints(each, time) for each in people] for time in scene.times])
    sits = np.array([[p.states.at(t)["action"] == "sit" for p in people] for t in scene.times])
    bodies = bodies[~sits]
    low = cache(lambda parts: _below(triangles(parts), 3.5))
    solid = join(
        *(
            low(each.parts).placed(each.world_from_object.values[0])
            for each in scene.instances
            if each.is_static and each.category not in SOFT
        )
    )
    starts = bodies[:, PARENTS[BONES]].reshape(-1, 3)
    hits = Bvh(solid).cast(starts, bodies[:, BONES].reshape(-1, 3) - starts)
    crossed = (hits.distance < 1).reshape(len(bodies), -1).any(axis=1)
    return Counter(person_frames=len(bodies), person_through_scenery=int(crossed.sum()))


def _below(mesh, height):
    return mesh.subset(mesh.vertices[mesh.faces, 2].min(axis=1) < height)[0]


def in_view(scene):
    """Of the people with any pixel in the first picture."""
    record = Labeller(scene).label(scene.at(0.0), scene.cameras[0]).record
    people = [each for each in record["objects"] if each["category_id"] <= Category.RIDER]
    seen = [each for each in people if each["area"]]
    away = np.array([each["attributes"]["distance"] for each in seen])
    return Counter(
        wholly_hidden=len(people) - len(seen),
        seen=len(seen),
        seen_partly_hidden=sum(each["attributes"]["occlusion"] != "clear" for each in seen),
        seen_within_10_m=int((away < 10).sum()),
        seen_beyond_30_m=int((away > 30).sum()),
        seen_beyond_70_m=int((away > 70).sum()),
    )


def audit_built(config, shot):
    supplies = thrifty_supplies(config, shot)
    scene = build(config.world, supplies.seed.child("world"), supplies)
    found = through_scenery(scene)
    found.update(in_view(scene))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("audit", choices=["overlaps", "built"])
    parser.add_argument("--config", default="street")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=YAML")
    parser.add_argument("--shots", type=int, default=20)
    args = parser.parse_args()
    audit, settings = {
        "overlaps": (audit_overlaps, ["frame_rate=1", "frames=30", EVERY_RIG]),
        "built": (audit_built, ["frame_rate=1", "frames=30", "camera.resolution=null"]),
    }[args.audit]
    config, total = load_config(args.config, [*settings, *args.set]), Counter()
    for shot in range(args.shots):
        found = audit(config, shot)
        print(shot, {name: count for name, count in found.items() if count}, flush=True)
        total.update(found)
    print(json.dumps({"shots": args.shots, **total}, indent=2))


if __name__ == "__main__":
    main()
