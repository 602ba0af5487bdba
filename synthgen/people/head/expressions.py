"""Facial expressions, as strengths of face units for `Pose.face`. All were set by eye."""

import numpy as np

from synthgen.config.values import pick

_CENTRAL = ("jawOpen", "mouthFunnel", "browInnerUp")
_PAIRED = (
    "eyeBlink",
    "eyeSquint",
    "eyeWide",
    "browDown",
    "browOuterUp",
    "mouthSmile",
    "mouthFrown",
    "mouthUpperUp",
)


def _units(name: str) -> tuple[str, ...]:
    return (f"{name}Left", f"{name}Right") if name in _PAIRED else (name,)


def _face(**strengths: float) -> dict[str, float]:
    return {unit: strength for name, strength in strengths.items() for unit in _units(name)}


FACE_UNITS = tuple(unit for name in _CENTRAL + _PAIRED for unit in _units(name))

EXPRESSIONS = {
    "neutral": _face(eyeBlink=0.04, mouthSmile=0.13),
    "smile": _face(mouthSmile=0.75, mouthUpperUp=0.42, jawOpen=0.09, eyeSquint=0.15),
    "laugh": _face(mouthSmile=0.9, mouthUpperUp=0.5, jawOpen=0.28, eyeSquint=0.4),
    "frown": _face(browDown=0.65, mouthFrown=0.5, eyeSquint=0.3),
    "surprise": _face(browInnerUp=0.8, browOuterUp=0.7, eyeWide=0.5, jawOpen=0.3),
    "talk": _face(jawOpen=0.22, mouthFunnel=0.15, mouthUpperUp=0.2, browInnerUp=0.2),
    "squint": _face(eyeSquint=0.8, eyeBlink=0.2, browDown=0.5, mouthUpperUp=0.15),
    "drowsy": _face(eyeBlink=0.45, browInnerUp=0.3, jawOpen=0.05),
    "blink": _face(eyeBlink=1.0),
    "yawn": _face(jawOpen=0.85, mouthFunnel=0.2, eyeBlink=0.6, eyeSquint=0.5, browInnerUp=0.5),
}
_ODDS = {
    "neutral": 60,
    "smile": 12,
    "talk": 10,
    "frown": 5,
    "squint": 4,
    "blink": 3,
    "laugh": 2,
    "drowsy": 2,
    "surprise": 1,
    "yawn": 1,
}
_RESTLESSNESS = {"mouthSmile": 0.15, "browInnerUp": 0.15, "eyeSquint": 0.1, "jawOpen": 0.03}


def sample_expression(rng: np.random.Generator) -> tuple[str, dict[str, float]]:
    """The name of an expression, and a slightly lopsided instance of it."""
    name = pick(rng, _ODDS)
    intensity = 1.0 if name == "blink" else rng.uniform(0.65, 1.0)
    face = {unit: strength * intensity for unit, strength in EXPRESSIONS[name].items()}
    for feature, most in _RESTLESSNESS.items():
        amount = most * rng.random() ** 2
        for unit in _units(feature):
            face[unit] = min(face.get(unit, 0) + amount * rng.uniform(0.6, 1.0), 1.0)
    return name, face
