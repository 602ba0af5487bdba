import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

from synthgen.geometry.batches import along, copies, tubes
from synthgen.geometry.shapes import rounded_box
from synthgen.geometry.transform import rotation
from synthgen.geometry.vectors import norm, unit
from synthgen.geometry.waves import Waves
from synthgen.surfaces.materials import Leaf, triangles
from synthgen.worlds.flora.foliage import PEEL
from synthgen.worlds.flora.grass import GrassSpec, build_grass
from synthgen.worlds.flora.hedges import build_hedge
from synthgen.worlds.flora.species import SPECIES
from synthgen.worlds.flora.trees import build_tree, sample_tree, wood_of

SEASONS = ("spring", "summer", "autumn", "winter")


def tree(species, season, seed=0):
    return sample_tree(np.random.default_rng(seed), species, season)


def tints(parts, is_wanted):
    found = [part.mesh.tint for part in parts if is_wanted(part.material)]
    return np.vstack(found) if found else np.empty((0, 3))


def leaf_tints(species, season):
    return tints(build_tree(tree(species, season)), lambda material: isinstance(material, Leaf))


def test_tubes_have_the_area_of_cylinders_whichever_way_they_point():
    ends = 2 * np.vstack([np.eye(3), unit(np.random.default_rng(0).normal(size=(20, 3)))])
    mesh = tubes(np.linspace(0 * ends, ends, 4, axis=1), 0.1, 64)
    areas = norm(mesh.face_normals()).reshape(len(ends), -1).sum(axis=1) / 2
    assert_allclose(areas, 2 * np.pi * 0.1 * 2, rtol=1e-3)


def test_copies_are_scaled_turned_and_moved():
    box, places = rounded_box((2, 4, 6), 0.01), np.array([[0.0, 0, 0], [10, 0, 0]])
    mesh = copies(box, rotation([0, 0, 1], [0, np.pi / 2]), places, [1, 0.5], 1.0)
    second = mesh.vertices[mesh.faces[len(box.faces) :]].reshape(-1, 3)
    assert_allclose([second.min(axis=0), second.max(axis=0)], [[9, -0.5, -1.5], [11, 0.5, 1.5]])


def test_points_along_paths_include_both_ends():
    paths = np.array([[[0.0, 0, 0], [2, 0, 0], [2, 4, 0]]])
    points, _ = along(paths, np.zeros(3, int), np.array([0, 0.75, 1]))
    assert_allclose(points, [[0, 0, 0], [2, 2, 0], [2, 4, 0]])


def test_waves_have_unit_deviation():
    rng = np.random.default_rng(1)
    values = Waves.sample(rng, 3)(rng.uniform(-200, 200, (20_000, 2)))
    assert abs(values.mean()) < 0.05 and abs(values.std() - 1) < 0.05


@pytest.mark.parametrize("species", SPECIES)
def test_a_tree_is_rooted_in_one_piece_and_about_its_size(species):
    for seed, season in enumerate(SEASONS):
        spec = tree(species, season, seed)
        parts, orders = build_tree(spec), wood_of(spec)
        vertices = triangles(parts).vertices
        assert vertices[:, 2].min() < -0.1
        assert 0.85 < vertices[:, 2].max() / spec.crown.top < 1.35
        assert all(((part.mesh.tint >= 0) & (part.mesh.tint <= 1)).all() for part in parts)
        for number, order in enumerate(orders[1:], 1):
            older = [np.linspace(o.paths[:, :-1], o.paths[:, 1:], 60) for o in orders[:number]]
            wood = KDTree(np.vstack([points.reshape(-1, 3) for points in older]))
            assert wood.query(order.paths[:, 0])[0].max() < 0.02


def test_seasons_show_in_leaves_and_fruit():
    assert not len(leaf_tints("maple", "winter"))
    assert len(leaf_tints("conifer", "winter")) and len(leaf_tints("orange", "winter"))
    summer, autumn = (leaf_tints("maple", season).mean(axis=0) for season in ("summer", "autumn"))
    assert autumn[0] / autumn[1] > 1.2 * summer[0] / summer[1]
    assert (leaf_tints("apple", "spring")[:, 2] > 0.5).mean() > 0.2
    fruit = {s: tints(build_tree(tree("apple", s)), lambda m: m is PEEL) for s in SEASONS}
    assert not len(fruit["spring"]) and not len(fruit["winter"])
    assert fruit["summer"][:, 1].mean() > 2 * fruit["autumn"][:, 1].mean()


@pytest.mark.parametrize("height", [0.06, 0.3, 1.0])
def test_grass_is_as_tall_as_asked(height):
    vertices = triangles(build_grass(GrassSpec((1, 2), height, 0.2, 0, is_flowering=True))).vertices
    assert 0.6 * height < np.quantile(vertices[:, 2], 0.98) < 1.25 * height + 0.06


def test_a_patch_too_small_for_a_single_plant_is_empty():
    parts = build_grass(GrassSpec((0.01, 0.01), 0.5, 0.2, 0, is_flowering=True))
    assert not len(triangles(parts).faces)


def test_a_hedge_fills_its_box():
    vertices = triangles(build_hedge(0, (3, 0.8, 1.4), "summer")).vertices
    assert_allclose(
        np.ptp(np.quantile(vertices, [0.005, 0.995], axis=0), axis=0), [3, 0.8, 1.4], atol=0.35
    )
