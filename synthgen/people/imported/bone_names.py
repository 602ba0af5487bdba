"""Recognises a rig's head and limbs by name. Its spine is found from its hierarchy instead."""

import re
from collections.abc import Iterator, Mapping

from synthgen.errors import SynthgenError, suggest
from synthgen.people.imported.rigged import Rigged
from synthgen.people.skeleton import FINGERS, JOINTS, SIDES

_LIMBS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
REQUIRED = ("head", *(f"{side}_{joint}" for side in SIDES for joint in _LIMBS))

_PINKY = ("thumb", "index", "middle", "ring", "pinky")
_DAZ_FINGERS = ("thumb", "index", "mid", "ring", "pinky")
_PHALANGES = ("proximal", "intermediate", "distal")


def _scheme(limbs: str, digits: list[str], head: str = "head") -> dict[str, str]:
    """`limbs` names _LIMBS, toes and eye; `digits` names each finger's joints from the palm on."""
    sided = dict(zip((*_LIMBS, "toes", "eyeball"), limbs.split()))
    for finger, names in zip(FINGERS, digits):
        sided |= {
            finger + joint: name for joint, name in zip(("1", "2", "3", "_tip"), names.split())
        }
    return {"head": head} | {
        f"{side}_{ours}": theirs.replace("<", side).replace("?", side[0])
        for side in SIDES
        for ours, theirs in sided.items()
    }


def _schemes() -> Iterator[dict[str, str]]:
    """In these names, < stands for "left" or "right" and ? for its initial."""
    # Mixamo, Ready Player Me and MakeHuman's cmu_mb.
    yield _scheme(
        "<arm <forearm <hand <upleg <leg <foot <toebase <eye",
        [" ".join(f"<hand{finger}{n}" for n in "1234") for finger in _PINKY],
    )
    # Unreal and MakeHuman's game_engine.
    yield _scheme(
        "upperarm? lowerarm? hand? thigh? calf? foot? ball? eye?",
        [" ".join(f"{finger}0{n}?" for n in "123") for finger in _PINKY],
    )
    # MakeHuman's default.
    yield _scheme(
        "upperarm01? lowerarm01? wrist? upperleg01? lowerleg01? foot? toe31? eye?",
        [" ".join(f"finger{finger}{n}?" for n in "123") for finger in "12345"],
    )
    # Daz and Poser, then 3ds Max's Biped.
    yield _scheme(
        "?shldr ?forearm ?hand ?thigh ?shin ?foot ?toe <eye",
        [" ".join(f"?{finger}{n}" for n in "123") for finger in _DAZ_FINGERS],
    )
    yield _scheme(
        "?upperarm ?forearm ?hand ?thigh ?calf ?foot ?toe0 ?eye",
        [" ".join(f"?finger{finger}{n}" for n in ("", "1", "2")) for finger in "01234"],
    )
    # VRM 0 and Unity, then VRM 1, which renamed the thumb, then VRoid's own names.
    limbs = "<upperarm <lowerarm <hand <upperleg <lowerleg <foot <toes <eye"
    digits = [" ".join(f"<{finger}{n}" for n in _PHALANGES) for finger in FINGERS]
    yield _scheme(limbs, digits)
    yield _scheme(limbs, ["<thumbmetacarpal <thumbproximal <thumbdistal", *digits[1:]])
    yield _scheme(
        limbs.replace("<", "?").replace("toes", "toebase"),
        [" ".join(f"?{finger}{n}" for n in "123") for finger in FINGERS],
        head="chead",
    )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def recognise(rigged: Rigged) -> dict[str, int]:
    """The fullest match of any scheme, under any prefix."""
    index = {name: bone for bone, name in enumerate(rigged.bones)}
    spellings = (
        {_plain(role): index[name] for role, name in rigged.roles.items() if name in index},
        {_plain(name): bone for name, bone in index.items()},
        # Some converters number every bone.
        {_plain(re.sub(r"[._]\d+$", "", name)): bone for name, bone in index.items()},
    )
    matches: list[dict[str, int]] = [{}]
    for bones in spellings:
        for scheme in _schemes():
            endings = [scheme[joint] for joint in REQUIRED]
            prefixes = {n.removesuffix(end) for n in bones for end in endings if n.endswith(end)}
            matches += [
                {
                    ours: bones[prefix + name]
                    for ours, name in scheme.items()
                    if prefix + name in bones
                }
                for prefix in sorted(prefixes)
            ]
    return max(matches, key=lambda match: (sum(name in match for name in REQUIRED), len(match)))


def missing_joints(found: Mapping[str, int]) -> list[str]:
    return [joint for joint in REQUIRED if joint not in found]


def name_joints(rigged: Rigged, bone_map: Mapping[str, str]) -> dict[str, int]:
    """From our joints to the rig's bones. The user's map overrides what is recognised."""
    given: dict[str, int] = {}
    for joint, bone in bone_map.items():
        if joint not in JOINTS:
            advice = suggest(joint, JOINTS)
            if bone in JOINTS:
                advice = f"Our joint comes first: write {bone}: {joint}."
            raise SynthgenError(f"in its bone map, {joint!r} is not one of our joints. {advice}")
        if bone not in rigged.bones:
            raise SynthgenError(f"it has no bone called {bone!r}. {suggest(bone, rigged.bones)}")
        if rigged.bones.index(bone) in given.values():
            raise SynthgenError(f"its bone map gives {bone!r} to two joints. Give it to one.")
        given[joint] = rigged.bones.index(bone)
    found = {j: bone for j, bone in recognise(rigged).items() if bone not in given.values()} | given
    if missing := missing_joints(found):
        raise SynthgenError(
            f"no bone was recognised for {', '.join(missing)}. Name the bone that starts at each "
            f"in a bone map: {{path: FILE, bones: {{{missing[0]}: BONE, ...}}}}. "
            f"Its bones are: {', '.join(rigged.bones)}."
        )
    return found
