"""Users' own worlds, props and sets, and test matrices."""

import pickle
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

from synthgen.cli.main import main
from synthgen.config.load import load_config
from synthgen.config.props import PropOptions
from synthgen.errors import SynthgenError
from synthgen.farm.inputs import prepare
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import build_scene
from synthgen.geometry.shapes import rounded_box
from synthgen.labels.view import Labeller
from synthgen.scene.taxonomy import Category
from synthgen.worlds.own.props import load_prop

ROOT = Path(__file__).parents[1]
BOXES = f"world={{kind: '{ROOT / 'tests' / 'boxes_world.py'}'}}"


def write_obj(file, **boxes):
    """Boxes of (centre, size) with z up, in a file with y up."""
    lines, start = [], 1
    for name, (centre, size) in boxes.items():
        mesh = rounded_box(size, 0.002, 1).moved(centre)
        lines += [f"o {name}", *(f"v {x} {z} {-y}" for x, y, z in mesh.vertices)]
        lines += ["f {} {} {}".format(*face) for face in mesh.faces + start]
        start += len(mesh.vertices)
    file.write_text("\n".join(lines))
    return file


def scene_of(*overrides, config="tiny", shot=0):
    config = load_config(config, overrides)
    return build_scene(config, plan_shot(config, shot))


@pytest.fixture(scope="module")
def cart(tmp_path_factory):
    """In centimetres, off the origin, with a mast at its front, which is towards -y."""
    file = tmp_path_factory.mktemp("mes modèles") / "Chariot é.OBJ"
    return write_obj(file, bed=([500, 0, 50], [80, 200, 40]), mast=([500, -95, 100], [10, 10, 100]))


def test_an_own_world_has_its_own_options_and_survives_pickling():
    config = pickle.loads(pickle.dumps(load_config("tiny", [BOXES, "world.BOXES=5"])))
    scene = build_scene(config, plan_shot(config, 0))
    assert [item.category for item in scene.instances].count(Category.BAG) == 5
    assert config.world.kind == "boxes_world"
    with pytest.raises(SynthgenError, match=r"boxs: no such key. Did you mean 'boxes'"):
        load_config("tiny", [BOXES, "world.boxs=5"])


@pytest.mark.parametrize(
    ("code", "message"),
    [("1 / 0", "ZeroDivisionError"), ("x = 1", "no function build"), (None, "does not exist")],
)
def test_a_world_that_cannot_work_is_named(code, message, tmp_path):
    if code:
        (tmp_path / "mine.py").write_text(code)
    (tmp_path / "c.yaml").write_text("world:\n  kind: mine.py")
    with pytest.raises(SynthgenError, match=f"c.yaml:2: world.kind: .*{message}"):
        load_config(tmp_path / "c.yaml")


def test_a_worlds_code_counts_by_content_and_not_by_place(tmp_path):
    def fingerprint(name, extra=""):
        (tmp_path / name).mkdir()
        file = Path(shutil.copy(ROOT / "tests" / "boxes_world.py", tmp_path / name))
        file.write_text(file.read_text() + extra)
        header = prepare(load_config("tiny", [f"world={{kind: '{file}'}}"]))
        assert str(tmp_path) not in str(header)
        return header["fingerprint"]

    assert fingerprint("a") == fingerprint("b") != fingerprint("c", "EDITED = True")


def test_the_example_world_shows_its_people():
    scene = scene_of(
        "camera.resolution=[96, 72]", "world.people=2", config=ROOT / "examples/occluders.yaml"
    )
    objects = Labeller(scene).label(scene.at(1), scene.cameras[0]).record["objects"]
    assert sum("keypoints" in item for item in objects) == 2
    assert len((ROOT / "examples/occluders.py").read_text().splitlines()) < 100


def test_a_matrix_crosses_its_factors_evenly_in_each_split_and_apart_from_the_people():
    matrix = "matrix={light.condition: [sun, overcast, dusk, night], world.boxes: [1, 2, 3]}"
    config = load_config("tiny", [BOXES, matrix, "people.pool=24"])
    plans = [plan_shot(config, index) for index in range(240)]
    for split in config.splits:
        own = [plan for plan in plans if plan.split == split]
        cells = [tuple(plan.factors.values()) for plan in own]
        assert all(len(set(cells[start : start + 12])) == 12 for start in range(0, 120, 12))
        assert len({light for light, _ in cells[:4]}) == 4
        assert (
            len({cell for cell, plan in zip(cells, own) if plan.identity(0) == own[0].identity(0)})
            > 3
        )
    for plan in plans[:24]:
        scene = build_scene(config, plan)
        assert scene.attributes["light"] == scene.attributes["light.condition"]
        assert len(scene.instances) - 1 == scene.attributes["world.boxes"]


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ("{light.condition: [sun, nite]}", "matrix: light.condition: 'nite' is not known"),
        ("{light.conditon: [sun]}", "matrix: light.conditon: no such key"),
        ("{seed: [1, 2]}", "must be SECTION.KEY"),
        ("{people.pool: [5, 9]}", "cannot differ between shots"),
        ("{light.condition: sun}", "needs a list"),
    ],
)
def test_a_bad_matrix_is_refused_at_once(matrix, message):
    with pytest.raises(SynthgenError, match=message):
        load_config("tiny", [f"matrix={matrix}"])


def test_a_shots_people_are_different_and_all_of_its_split():
    config = load_config("tiny", ["people.pool=60"])
    seen = {split: Counter() for split in config.splits}
    for plan in (plan_shot(config, index) for index in range(40)):
        crowd = [plan.identity(number) for number in range(30)]
        assert len(set(crowd)) == 30
        seen[plan.split].update(crowd)
    assert not set(seen["train"]) & set(seen["test"])


def test_a_prop_is_scaled_stood_on_the_origin_and_turned_forward(cart):
    prop = load_prop(PropOptions.model_validate({"path": cart, "class": "Truck", "size": 4}))
    vertices = np.concatenate([part.mesh.vertices for part in prop.parts])
    assert_allclose(prop.size, [1.6, 4, 2.4], atol=1e-3)
    assert_allclose(vertices.min(axis=0), [-0.8, -2, 0], atol=1e-3)
    assert (vertices[vertices[:, 2] > 2, 1] > 1.7).all()
    assert prop.category == Category.TRUCK


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "200 long, so it cannot be in metres"),
        ({"size": 2, "class": "car", "front": "+x"}, "wider than it is long"),
        ({"size": 2, "class": "person"}, "people.models"),
        ({"size": 2, "class": "truk"}, "Did you mean 'truck'"),
    ],
)
def test_a_prop_that_cannot_work_is_refused(cart, settings, message):
    with pytest.raises(SynthgenError, match=message):
        load_prop(PropOptions.model_validate({"path": cart, **settings}))


def test_assets_add_appends_to_a_list_that_a_config_can_name(cart, tmp_path):
    listing = tmp_path / "props.yaml"
    listing.write_bytes("\ufeff# mine\r\n".encode())
    command = ["assets", "add", str(cart), "--class", "bin", "--size", "2", "--to", str(listing)]
    assert "0.80 m wide, 2.00 m long" in CliRunner().invoke(main, command).output
    assert "already has" in CliRunner().invoke(main, command).output
    assert "# mine" in listing.read_text("utf-8")
    (tmp_path / "c.yaml").write_text("world: {kind: orchard}\nprops: props.yaml")
    (prop,) = load_config(tmp_path / "c.yaml").props
    assert (prop.path.resolve(), prop.category, prop.size) == (cart.resolve(), "bin", 2)


@pytest.mark.parametrize("frame_rate", ["null", 2])
def test_people_on_a_set_stand_on_its_floor_and_clear_of_all_else(frame_rate, cart, tmp_path):
    table, screen = ([2, 1, 3.4], [1.5, 3, 0.8]), ([-2, 0, 4], [0.01, 5, 2])
    room = write_obj(
        tmp_path / "room.obj",
        Floor=([0, 0, 2.9], [14, 12, 0.2]),
        Ceiling=([0, 0, 5.9], [14, 12, 0.2]),
        Table=table,
        Screen=screen,
    )
    world = (
        f"world={{kind: set, model: '{room}', people: 3, classes: {{floor: path, 't*': obstacle}}}}"
    )
    props = f"props={{path: '{cart}', size: 1, count: 1}}"
    scene = scene_of(world, props, "frames=12", f"frame_rate={frame_rate}")
    assert Counter(item.category for item in scene.instances) == {
        Category.PERSON: 3, Category.OBSTACLE: 2, Category.PATH: 1, Category.BUILDING: 2,
    }  # fmt: skip
    assert all(3 < lamp.position[2] < 5.8 for lamp in scene.lighting.lamps) and scene.lighting.lamps
    for time in scene.times:
        for placed in scene.at(time).placed[:3]:
            points = placed.world_from_object.apply(placed.vertices)
            assert points[:, 2].min() == pytest.approx(3, abs=0.03)
            for centre, size in (table, screen):
                assert not (np.abs(points - centre) < np.array(size) / 2 + 0.02).all(axis=1).any()


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("None", "must return a Scene, not NoneType"),
        ("replace(scene, times=(0.0,))", "must be supplies.times"),
        ("replace(scene, cameras=())", "at least one camera"),
        (
            "replace(scene, instances=(replace(scene.instances[1], category=Category.PERSON),))",
            "Performance",
        ),
    ],
)
def test_a_scene_that_cannot_be_labelled_is_refused(result, message, tmp_path):
    code = (ROOT / "tests" / "boxes_world.py").read_text().replace("def build", "def boxes")
    code += "from dataclasses import replace\n"
    code += f"def build(*given):\n scene = boxes(*given)\n return {result}"
    (tmp_path / "odd.py").write_text(code)
    with pytest.raises(SynthgenError, match=message):
        scene_of(f"world={{kind: '{tmp_path / 'odd.py'}'}}")


def test_a_matrix_is_judged_by_its_combinations():
    load_config(
        "tiny", ["matrix={camera.spectrum: [near_infrared], camera.time_of_flight: [true, false]}"]
    )
    with pytest.raises(SynthgenError, match=r"matrix: camera.*fisheye"):
        load_config(
            "tiny",
            [
                "camera.lens=fisheye",
                "matrix={camera.lens: [fisheye, pinhole], camera.fov_deg: [90, 170]}",
            ],
        )
