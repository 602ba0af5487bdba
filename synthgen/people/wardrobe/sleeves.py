"""Set-in sleeves."""

import numpy as np

from synthgen.geometry.curves import oval
from synthgen.geometry.surgery import down_columns
from synthgen.geometry.vectors import Array, lerp, norm, smoothstep
from synthgen.people.wardrobe import folds
from synthgen.people.wardrobe.cloth import Cloth
from synthgen.people.wardrobe.form import Form
from synthgen.people.wardrobe.garments import Top
from synthgen.people.wardrobe.panel import Panel
from synthgen.people.wardrobe.tube import Rings, bridged, column_angles, softened

_CUFFS = {"hemmed": 0.02, "ribbed": 0.05, "buttoned": 0.055, "rolled": 0.045}  # their depths
_ROW = 0.012


def sleeve_end(form: Form, top: Top) -> float:
    """Distance down the arm."""
    return max(top.sleeve * (form.wrist - 0.006), float(form.down_arm(form.armpit)) + 0.075)


def sleeves(form: Form, top: Top, armhole: Array, weights: Array, seated: bool) -> Cloth:
    """Both, from the (N, 3) points of the right armhole and their weights."""
    rings, along = _rings(form, top, armhole, weights)
    uv = rings.flat(-along)
    panel = Panel(rings.cloth(uv), top.textile, "sleeve")
    girth = float(np.ptp(uv[len(uv) // 2, :, 0]))
    _crease(panel, form, top, girth, seated)
    _finish_cuff(panel, top, -sleeve_end(form, top))
    panel.seam(uv[1] + [0, 0.006], 0.55)
    panel.seam(uv[:, 0] + [0.002, 0])
    cloth = panel.finish()
    # The folds must not pull the sleeve away from the armhole.
    free = smoothstep(0, 0.03, along - along[0]).reshape(-1, 1)
    cloth = cloth.at(lerp(rings.points.reshape(-1, 3), cloth.points, free))
    return cloth.hemmed(0.002 + 0.4 * top.bulk, sealed=True).paired()


def _padding(top: Top) -> float:
    return 0.002 + 0.5 * top.bulk


def _reach(form: Form, top: Top) -> Array:
    """A cone from the biceps to the cuff, except where the arm itself is thicker."""
    arm, end = form.arm, sleeve_end(form, top)
    along, snug = arm.stations, softened(arm.reach) + _padding(top)
    biceps, wrist = np.interp([0.17, form.wrist - 0.02], along, snug.mean(axis=1))
    cone = np.interp(along, [0.17, form.wrist], [biceps + 0.7 * top.ease, wrist + 0.006 + top.ease])
    reach = softened(np.maximum(bridged(snug, 2) + 0.3 * top.ease, cone[:, None]))
    if top.cuffs == "hemmed":
        return reach
    cuff = smoothstep(-0.022, 0.004, along - end + _CUFFS[top.cuffs])[:, None]
    room = {"ribbed": 0.0, "buttoned": 0.003, "rolled": 0.011}[top.cuffs]
    return lerp(reach, bridged(snug, 1) + room, cuff)


def _rings(form: Form, top: Top, armhole: Array, weights: Array) -> tuple[Rings, Array]:
    arm = form.arm
    forwards, outwards = arm.axes[0] @ (armhole - form.at("right_shoulder")).T
    bearings, angles = np.arctan2(outwards, forwards), column_angles(arm.depths.shape[1])
    data = np.column_stack([form.down_arm(armhole), np.hypot(forwards, outwards), weights])
    start, rim, *shares = (np.interp(angles, bearings, row, period=2 * np.pi) for row in data.T)
    end = sleeve_end(form, top)
    count = round((end - start.mean()) / _ROW) + 2
    along = lerp(start, end, np.linspace(0, 1, count)[:, None])
    # The rows level out quickly, so that cuffs are square to the arm.
    level = lerp(start.mean(), end, np.linspace(0, 1, count)[:, None])
    along = lerp(along, level, smoothstep(0, 0.45, level - level[0]))

    def read(table: Array, at: Array = along) -> Array:
        return down_columns(table, np.interp(at, arm.stations, np.arange(len(arm.stations))))

    cap = start.max() + 0.05
    full = read(arm.radii(_reach(form, top)), np.maximum(along, cap))
    radii = lerp(rim, full, np.clip((along - start) / (cap - start), 0, 1))
    muscle = read(arm.radii(softened(arm.reach) + _padding(top)))
    radii += np.maximum(muscle - radii, 0) * smoothstep(0, 0.018, along - start)
    centres = read(arm.at_radii(0 * arm.depths))
    spokes = read(arm.spokes @ arm.axes)
    spokes /= norm(spokes)[..., None]
    on_arm = smoothstep(0, 0.06, along - start)[..., None]
    rings = Rings(
        centres + radii[..., None] * spokes,
        lerp(np.transpose(shares), read(arm.weights), on_arm),
        centres + np.minimum(read(arm.depths), radii - 0.003)[..., None] * spokes,
    )
    # The first row's anchors lie towards the neck, so that its edge turns in to the body.
    rings.anchors[0] = lerp(rings.points[0], form.at("right_clavicle"), 0.12)
    return rings, along


def _crease(panel: Panel, form: Form, top: Top, girth: float, seated: bool) -> None:
    depth, width = 0.0042 + 0.18 * top.ease + 0.15 * top.bulk, 0.008 + 0.22 * top.bulk
    crook, end = -girth / 4, sleeve_end(form, top)
    folds.crumple(panel, 0.3 * depth)
    folds.radiate(panel, (-0.45 * girth, -0.13), [-0.5, 0.0, 0.45, 0.9], (0.17, width, depth))
    folds.radiate(panel, (0.45 * girth, -0.12), [2.5, 3.3, 3.9], (0.18, width, depth))
    folds.scatter(panel, 3, (0, -0.15), (0.04, 0.06), -0.8, (0.18, 1.3 * width, 0.8 * depth))
    if end > form.elbow:
        elbow = (crook, -form.elbow)
        folds.scatter(panel, 6, elbow, (0.03, 0.06), 0, (0.16, 0.8 * width, 1.1 * depth), 0.4)
        fan = np.linspace(-0.75, 0.75, 4 if seated else 2)
        folds.radiate(panel, (0.6 * crook, -form.elbow), fan, (0.16, width, 1.1 * depth))
        forearm = (0, -(form.elbow + end) / 2)
        folds.scatter(panel, 5, forearm, (0.09, 0.04), 0.7, (0.16, width, 0.8 * depth))
        stack = (0, 0.04 + _CUFFS[top.cuffs] - end)
        folds.scatter(panel, 6, stack, (0.1, 0.035), 0, (0.11, 0.8 * width, depth), 0.45)
    if top.textile.weave == "quilted":
        folds.quilt(panel)


def _finish_cuff(panel: Panel, top: Top, end: float) -> None:
    seam = end + _CUFFS[top.cuffs]
    if top.cuffs == "hemmed":
        panel.seam_across(seam, 0.3)
        return
    folds.scatter(panel, 10, (0, seam + 0.01), (0.12, 0), folds.UPRIGHT, (0.06, 0.005, 0.003))
    if top.cuffs == "ribbed":
        panel.ribbing(end - 0.01, seam)
        return
    panel.relief *= 0.25 + 0.75 * (panel.v > seam)
    panel.seam_across(seam, 0.8)
    if top.cuffs == "rolled":
        folds.scatter(panel, 5, (0, end + 0.022), (0.12, 0.01), 0, (0.14, 0.006, 0.004), 0.15)
    else:
        panel.seam([(0.035, end), (0.035, seam + 0.07)])
        panel.fill(oval(0.009, 0.009) + np.array([0.025, end + 0.025]), top.textile.contrast)
