import unicodedata
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from baking import own_cache  # noqa: F401
from numpy.testing import assert_allclose
from pack_fixtures import files_of, garment, png, wardrobe, write_pack

from synthgen.assets.cache import fetch, sha256
from synthgen.assets.manifest import manifest
from synthgen.config.people import NAMED_PACKS, PeopleOptions
from synthgen.errors import SynthgenError
from synthgen.geometry.mesh import join
from synthgen.geometry.rays import Bvh
from synthgen.geometry.vectors import Y, Z, norm
from synthgen.people.attire import Attire, HatLine, Occasion
from synthgen.people.body import build_body
from synthgen.people.head.looks import sample_looks
from synthgen.people.imported import pack_files, picks
from synthgen.people.imported.fitting import fit, under_hat
from synthgen.people.imported.pack_files import open_pack
from synthgen.people.imported.pack_formats import read_proxy, statements
from synthgen.people.imported.packs import load_pack
from synthgen.people.person import build_person, prepare
from synthgen.people.skeleton import INDEX
from synthgen.people.traits import sample_traits
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Hair

WALKING = Occasion("mild", "pedestrian")


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    return write_pack(tmp_path_factory.mktemp("pack"), files_of(*wardrobe()))


def options_for(pack, **options):
    return PeopleOptions(**{"packs": [pack], "packs_share": 1, "age": 25, **options})


def person(options, index=0):
    return build_person(Seed(0).child("person", index), Seed(index), options, WALKING)


def picked(options, count=40, occasion=WALKING):
    for seed in map(Seed, range(count)):
        traits = sample_traits(seed, options)
        yield picks.sample_picks(seed, seed, options, traits, sample_looks(seed, traits), occasion)


def outfits(options, **how):
    return {tuple(worn.name for worn in p.clothes) for p in picked(options, **how)}


def from_pack(figure):
    """The garments' parts, which all have the fixtures' one small texture."""
    textures = [getattr(part.material, "texture", None) for part in figure.parts]
    return [
        p
        for p, t in zip(figure.parts, textures)
        if t and t.pixels[0, 0, :3].tolist() == [200, 40, 40]
    ]


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def test_a_proxy_follows_the_formats_formula(tmp_path):
    mhclo = "obj_file a.obj\nx_scale 0 1 2.0\nverts 0\n2\n0 1 2 0.5 0.75 -0.25 1 2 3\n1\n0\n"
    obj = "v 0 0 0\n" * 4 + "vt 0 0\nvt 1 0.5\nf 1/1 2/2/9 -2/-1 4//1"
    files = {"a.mhclo": f"{mhclo}delete_verts\n3 7 - 9\n12-13".encode(), "a.obj": obj.encode()}
    with open_pack(write_pack(tmp_path, files)) as pack:
        proxy = read_proxy(pack, "a.mhclo", statements(pack, "a.mhclo"))
    mesh = proxy.fit(np.array([[0, 0, 0], [0.4, 0, 0], [0, 0, 0.8]]))
    # The ruler is 4 dm long against 2, so x doubles. MakeHuman's x is our -x, and its y our z.
    assert_allclose(mesh.vertices[:2], [[0, 0, 0.8], [0.3 - 0.2, 0.3, -0.2 + 0.2]], atol=1e-9)
    assert mesh.faces.tolist() == [[0, 1, 2], [0, 2, 3]]
    assert mesh.uv[0].tolist() == [[0, 0], [1, 0.5], [1, 0.5]]
    assert proxy.hides.tolist() == [3, 7, 8, 9, 12, 13]


def test_assets_are_sorted_by_what_they_really_cover(everything):
    assert {asset.name: asset.kind for asset in load_pack(everything).assets} == {
        **dict.fromkeys(["suit", "gown", "romper"], "outfit"),
        **dict.fromkeys(["shirt", "body"], "top"),
        **dict.fromkeys(["shorts", "kilt"], "bottom"),
        "boots": "shoes",
        "cloche": "hat",
        "mop": "hair",
        "old_african_male": "skin",
    }


def test_outfits_suit_sex_age_and_season(everything):
    unisex = {("suit",), ("shirt", "shorts"), ("body", "shorts")}
    men, winter = options_for(everything, sex="male"), Occasion("winter", "driver")
    assert outfits(men) == unisex
    assert outfits(options_for(everything, sex="female")) == unisex | {("gown",)}
    assert outfits(options_for(everything, age=8)) == {("romper",)}
    assert outfits(men, occasion=winter) == {("suit",)}
    assert not any(pick.hat for pick in picked(men, occasion=winter))


def test_a_lone_top_is_never_an_outfit(tmp_path):
    pack = write_pack(tmp_path, files_of("shirt", "body", "net", "swimsuit"))
    assert outfits(options_for(pack)) == {()}


def test_the_share_is_honoured(everything):
    picks = list(picked(options_for(everything, packs_share=0.3, sex="female"), 300))
    assert np.mean([bool(pick.clothes) for pick in picks]) == pytest.approx(0.3, abs=0.08)
    assert np.mean([bool(pick.hair) for pick in picks]) == pytest.approx(0.3, abs=0.08)
    none = person(options_for(everything, packs_share=0))
    assert np.array_equal(none.mesh.vertices, person(PeopleOptions(age=25)).mesh.vertices)


def test_hidden_skin_and_inner_layers_are_left_out(tmp_path):
    figure = person(options_for(write_pack(tmp_path, files_of("suit", "boots")), weight=1))
    assert (figure.attributes["pack_outfit"], figure.attributes["pack_shoes"]) == ("suit", "boots")
    suit, boots = (part.mesh.vertices[:, 2] for part in from_pack(figure))
    skin = figure.parts[0].mesh.vertices
    assert not ((np.abs(skin[:, 0]) < 0.2) & (skin[:, 2] > 0.3) & (skin[:, 2] < 1.1)).any()
    assert suit.min() < boots.max() < suit.min() + 0.09  # They were 0.15 higher.
    assert boots.min() == pytest.approx(0, abs=1e-6)
    assert_allclose(figure.weights.sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("names", [("suit",), ("boots",)])
def test_generated_garments_fill_the_gaps(tmp_path, names):
    figure = person(options_for(write_pack(tmp_path, files_of(*names))))
    assert len(from_pack(figure)) == 1
    skin = len(figure.parts[0].mesh.faces)
    for joint in ("chest", "left_hip", "left_toes"):
        face = Bvh(figure.mesh).cast(figure.skeleton.at(joint) + Y, -Y[None]).face[0]
        assert face >= skin, joint


def test_a_skin_goes_to_those_it_is_named_for_and_sets_their_tone(everything):
    suited = {"age": 70, "sex": "male", "ancestry": "african"}
    attributes = person(options_for(everything, **suited)).attributes
    assert attributes["pack_skin"] == "old_african_male"
    assert attributes["skin_tone"] >= 9
    for change in ({"age": 30}, {"sex": "female"}, {"ancestry": "asian"}):
        assert not any(pick.skin for pick in picked(options_for(everything, **suited | change), 5))


@pytest.mark.parametrize("names", [("cloche",), ("cloche", "mop")])
def test_hair_stays_inside_a_packs_hat(tmp_path, monkeypatch, names):
    monkeypatch.setattr(picks, "_HAT_ODDS", 1)
    figure = person(options_for(write_pack(tmp_path, files_of(*names)), sex="female"))
    hair = join(*(part.mesh for part in figure.parts if isinstance(part.material, Hair))).vertices
    hat, centre = from_pack(figure)[0].mesh, figure.skeleton.at("head") + 0.04 * Z
    above_brim = hair[hair[:, 2] > hat.vertices[:, 2].min() + 0.025]
    assert len(above_brim) > 50
    assert Bvh(hat).cast(centre, above_brim - centre).distance.min() >= 1


def test_a_suit_with_its_own_hood_and_feet_takes_no_hair_or_shoes(tmp_path):
    files = garment("clothes/hazmat", "body", -9, 9) | files_of("boots", "mop")
    figure = person(options_for(write_pack(tmp_path, files)))
    hair = [part.mesh.vertices for part in figure.parts if isinstance(part.material, Hair)]
    assert figure.attributes["pack_outfit"] == "hazmat"
    assert "pack_shoes" not in figure.attributes
    assert all(points[:, 2].max() < figure.attributes["height"] - 0.04 for points in hair)


def test_a_packs_hair_is_pressed_under_a_hat_line(everything):
    body = build_body(Seed(0), sample_traits(Seed(0), PeopleOptions()))
    mop = next(asset for asset in load_pack(everything).assets if asset.name == "mop")
    hair, line = fit(body, mop, Hair()), HatLine(body.skeleton.at("left_eyeball"), Z)
    pressed = under_hat(body, hair, Attire((), np.zeros(0), line))
    assert hair.mesh.vertices[:, 2].max() > body.traits.height + 0.03
    assert 0 < pressed.mesh.vertices[:, 2].max() - body.traits.height < line.room
    assert (
        norm(
            under_hat(body, hair, Attire((), np.zeros(0))).mesh.vertices - hair.mesh.vertices
        ).max()
        == 0
    )


def test_the_hem_of_a_skirt_follows_the_legs(everything):
    body = build_body(Seed(0), sample_traits(Seed(0), PeopleOptions()))
    kilt = next(asset for asset in load_pack(everything).assets if asset.name == "kilt")
    piece = fit(body, kilt, Hair())
    hem = piece.mesh.vertices[:, 2] < body.skeleton.at("pelvis")[2] - 0.2
    assert (piece.binding @ body.base.weights).toarray()[hem, INDEX["pelvis"]].max() < 0.06


def _from_windows(files):
    def text(data):
        data = data.replace(b"materials/", b"Materials\\").replace(b"../", b"..\\")
        return b"\xef\xbb\xbf" + data.replace(b"\n", b" \r\n")

    return {name.upper(): d if name.endswith("png") else text(d) for name, d in files.items()}


def _from_macos(files):
    moved = {unicodedata.normalize("NFD", f"My pack/{name}"): data for name, data in files.items()}
    return moved | {"__MACOSX/My pack/clothes/._suit.mhclo": b"\0\5\26\7"}


def _with_authors_paths(files):
    return {
        name: d.replace(b"Texture ../", b"Texture C:\\Users\\me\\") for name, d in files.items()
    }


@pytest.mark.parametrize("saved", [dict, _from_windows, _from_macos, _with_authors_paths])
def test_a_pack_reads_the_same_however_it_was_saved(tmp_path, saved):
    files = files_of("shorts", "skin")
    plain = prepare(options_for(write_pack(tmp_path / "plain", files)))
    assert prepare(options_for(write_pack(tmp_path / "é 2", saved(files)))) == plain
    assert prepare(options_for(write_zip(tmp_path / "pack.ZIP", saved(files)))) == plain


def test_the_digest_follows_a_changed_texture(tmp_path):
    options = options_for(write_pack(tmp_path, files_of("skin")))
    before = prepare(options)
    (tmp_path / "skins/dark.png").write_bytes(png("tan"))
    assert prepare(options) != before


def test_a_named_pack_comes_from_the_manifest(tmp_path, monkeypatch):
    (name,) = NAMED_PACKS
    archive = write_zip(tmp_path / "pack.zip", files_of("skin"))
    stand_in = replace(manifest()[name], file="pack.zip", sha256=sha256(archive), url=None)
    monkeypatch.setitem(manifest(), name, stand_in)
    monkeypatch.setenv("SYNTHGEN_CACHE", str(tmp_path / "cache"))
    fetch(stand_in, archive)
    assert prepare(options_for(name)) == prepare(options_for(archive))


@pytest.mark.parametrize("reference", ["../../outside.png", "{folder}/outside.png", "link.png"])
def test_paths_never_leave_the_pack(tmp_path, reference):
    (tmp_path / "outside.png").write_bytes(png("tan"))
    material = f"diffuseTexture {reference.format(folder=tmp_path)}".encode()
    pack = write_pack(tmp_path / "pack", {"skins/a.mhmat": material})
    (pack / "skins/link.png").symlink_to(tmp_path / "outside.png")
    with pytest.raises(SynthgenError, match="not in the pack"):
        prepare(options_for(pack))


@pytest.mark.parametrize(
    ("ending", "spoil", "message"),
    [
        (".mhclo", lambda d: d.replace(b" 0.5 ", b" 0,5 ", 1), r"mop\.mhclo, line 6: expected"),
        (".mhclo", lambda d: d.replace(b"verts 0", b"verts 0\n99999"), "line 5: expected a base"),
        (".mhclo", lambda d: d.replace(b"verts 0", b"verts 0\n7"), "places .* vertices, but"),
        (".mhclo", lambda d: d.decode().encode("utf-16"), "Save it as UTF-8"),
        (".mhclo", lambda d: d.replace(b"obj_file", b"#"), "lacks `obj_file`"),
        (".mhmat", lambda d: b"", "is empty"),
        (".mhclo", lambda d: b"basemesh alpha7\n" + d, "hm08"),
        (".obj", lambda d: d + b"\nf 1 2 99999", r"mop\.obj, line \d+: expected a face"),
        (".png", lambda d: d[:45], "not a whole picture"),
        (".png", lambda d: png("red", (9000, 1)), "over 8192 pixels"),
    ],
)
def test_a_broken_asset_is_refused_by_name(tmp_path, ending, spoil, message):
    files = {name: spoil(d) if name.endswith(ending) else d for name, d in files_of("mop").items()}
    with pytest.raises(SynthgenError, match=message):
        prepare(options_for(write_pack(tmp_path, files)))


def test_what_is_no_pack_is_refused(tmp_path):
    with pytest.raises(SynthgenError, match="holds no clothes"):
        prepare(options_for(write_pack(tmp_path, {"notes.txt": b"hello"})))
    with pytest.raises(SynthgenError, match="neither a folder nor a whole zip"):
        prepare(options_for(tmp_path / "notes.txt"))


@pytest.mark.parametrize(
    ("limit", "message"),
    [("MAX_FILES", "holds over"), ("MAX_FILE_BYTES", "is over"), ("MAX_PACK_BYTES", "unpacks to")],
)
def test_limits_refuse_before_anything_is_unpacked(tmp_path, monkeypatch, limit, message):
    archive = write_zip(tmp_path / "pack.zip", files_of("skin"))
    monkeypatch.setattr(pack_files, limit, 1)
    monkeypatch.setattr(zipfile.ZipFile, "read", lambda *_: pytest.fail("unpacked"))
    with pytest.raises(SynthgenError, match=message):
        prepare(options_for(archive))
