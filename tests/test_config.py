import datetime as dt
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from synthgen.cli.main import main
from synthgen.config.load import load_config
from synthgen.config.reference import reference_page
from synthgen.config.shipped import shipped_configs
from synthgen.errors import SynthgenError

CLEAN = """shots: 1000
image_format: png
world:
  car: [suv, van]
light:
  date: 2003-10-17
  time: '14:30'
"""


@pytest.fixture
def load(tmp_path):
    def load(text, *overrides):
        file = tmp_path / "my config é.yaml"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(file, overrides)

    return load


@pytest.mark.parametrize("name", shipped_configs())
def test_init_copies_a_shipped_config_and_never_overwrites(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["init", name]).exit_code == 0
    copy = Path(f"{name}.yaml")
    assert copy.read_text().startswith("#")
    assert load_config(copy) == load_config(name)
    copy.write_text("mine")
    assert CliRunner().invoke(main, ["init", name]).exit_code == 1
    assert copy.read_text() == "mine"


def test_the_reference_page_is_current():
    page = Path(__file__).parents[1] / "docs" / "config.md"
    assert page.read_text("utf-8") == reference_page(), (
        "python -m synthgen.config.reference > docs/config.md"
    )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.upper(),
        CLEAN.replace("1000", "1e3"),
        CLEAN.replace("1000", "1_000"),
        CLEAN.replace("1000", "01000"),
        CLEAN.replace("[suv, van]", "{van: '1', suv: 1, city: 0}"),
        CLEAN.replace("'14:30'", "14:30"),
        CLEAN.replace("'14:30'", "2:30 pm"),
        CLEAN + "people:\n  # pool: 5\n",
        *(
            CLEAN.replace("2003-10-17", d)
            for d in ("17 Oct 2003", "10/17/2003", "17.10.2003", "2003/10/17")
        ),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(load, text):
    config = load(text)
    assert config == load(CLEAN)
    assert (config.shots, config.light.date[0], config.light.time[0]) == (
        1000,
        dt.date(2003, 10, 17),
        dt.time(14, 30),
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("seed: 1\nshotz: 3", ":2: shotz: no such key. Did you mean 'shots'?"),
        (
            "camera:\n  resolutoin: [8, 8]",
            ":2: camera.resolutoin: no such key. Did you mean 'resolution'?",
        ),
        ("resolution: [8, 8]", "Did you mean 'camera.resolution'?"),
        ("world: {car: sedann}", "world.car: 'sedann' is not known. Did you mean 'sedan'?"),
        ("render: {quality: standrd}", "Did you mean 'standard'?"),
        ("shots: 1\nseed: 2\nShots: 3", ":3: 'Shots' is given twice, first on line 1"),
        ("people: {age: [60, 20]}", "people.age: the range runs backwards"),
        ("people: {age: [5, 20]}", ":1: people.age: a driver must be at least 16"),
        ("people: {pool: 1}", "2 splits share no person"),
        ("shots: 0", "shots: should be greater than or equal to 1"),
        ("shots: 2.5", "shots: should be a valid integer"),
        ("shots: true", "shots: should be a valid integer"),
        ("shots: 1e12", "less than or equal to 1000000"),
        ("camera: {resolution: [99999, 8]}", "less than or equal to 8192"),
        ("camera: 5", "Valid keys: resolution"),
        ("light: {night: .nan}", "light.night"),
        ("light: {date: 01/02/2024}", "could be 2024-01-02 or 2024-02-01"),
        ("light: {date: June 2024}", "not a whole date"),
        ("light: {time: 14}", "Write it as 14:30"),
        ("light: {backgrounds: nowhere}", "nowhere does not exist"),
        ("light: {backgrounds: ~nobody-at-all}", "does not exist"),
        ("light:\n  latitude:", ":2: light.latitude: has no value"),
        ("splits: {../up: 1}", "must be at most 64 letters"),
        ("splits: {train: 0}", "weight above 0"),
        ("shots: [1", "expected ',' or ']'"),
        ("- 1", "`key: value`"),
        ("shots: !!python/object/apply:os.getcwd []", "could not determine a constructor"),
        ("a: &a [*a]", "limit of 100,000 values"),
        ("shots: " + "[" * 5000, "cannot be read"),
        ("# é".encode("latin-1"), "not UTF-8"),
        ("#" * 1_000_001, "limit of 1,000,000 bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named(load, text, expected):
    with pytest.raises(SynthgenError) as error:
        load(text)
    assert "my config é.yaml" in str(error.value)
    assert expected in str(error.value)


def test_set_replaces_one_value_whole(load):
    config = load(
        "splits: {a: 1, b: 1}\ncamera: {fov_deg: 50}",
        "splits={val: 1}",
        "camera.resolution=[32, 16]",
    )
    assert (config.splits, config.camera.resolution, config.camera.fov_deg) == (
        {"val": 1},
        (32, 16),
        (50, 50),
    )
    with pytest.raises(SynthgenError, match=r"--set: frame: no such key\. Did you mean 'frames'"):
        load("", "frame=2")
    with pytest.raises(SynthgenError, match=r"world\.hands is set whole"):
        load("", "world.hands.free=5")
    with pytest.raises(SynthgenError, match="KEY=VALUE"):
        load("", "frames")


def test_paths_are_relative_to_where_they_were_written(load, tmp_path, monkeypatch):
    for folder in ("photos", "elsewhere/photos"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert load("light: {backgrounds: photos}").light.backgrounds == tmp_path / "photos"
    assert load("", "light.backgrounds=photos").light.backgrounds == tmp_path / "elsewhere/photos"


def test_checking_a_config_loads_no_heavy_library():
    code = "import sys, synthgen.cli.main, synthgen.config.load; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
