"""A dataset's report: a folder that opens from disk. A large dataset is sampled."""

from pathlib import Path

from synthgen.dataset.reader import Dataset
from synthgen.export.folder import claimed
from synthgen.review.census import Census
from synthgen.review.distributions import charts, heatmaps
from synthgen.review.gallery import write_gallery
from synthgen.review.licences import sources
from synthgen.review.page import TEMPLATES, write_page
from synthgen.review.sampling import no_shots, places, some, trusting

_PAGE = "index.html"
_MOST_SHOTS, _MOST_VIEWS = 500, 1000


def write_report(root: Path, out: Path, pictures: int, clips: int) -> Path:
    """Replaces an earlier report in `out`, and gives the page."""
    dataset = Dataset(root)
    if not (indices := dataset.shot_indices):
        raise no_shots(root)
    with trusting(root):
        shots = [dataset.shot(index) for index in some(indices, _MOST_SHOTS)]
        sample = places(shots, _MOST_VIEWS)
        census = Census(shots, (place.view() for place in sample))
        scale, recipe = len(indices) / len(shots), dataset.header["recipe"]
        values = {
            "name": root.resolve().name,
            "header": dataset.header,
            "worlds": sorted({shot.world for shot in shots}),
            "shots": len(indices),
            "frames": round(scale * sum(shot.frames for shot in shots)),
            "views": round(scale * sum(shot.frames * len(shot.cameras) for shot in shots)),
            "rates": sorted({shot.frame_rate for shot in shots if shot.frame_rate}),
            "people": len(set(census.people.get("identity", ()))),
            "people_in_view": sum(census.views["people"]) / len(sample),
            "sampled_shots": len(shots),
            "sampled_views": len(sample),
            "charts": charts(census),
            "heatmaps": heatmaps(census),
            "sources": sources(recipe, shots, census),
        }
        with claimed(out, "report") as folder:
            gallery = write_gallery(shots, folder, pictures, clips)
            folder.write(_PAGE, "")  # lists it as the report's own
            write_page(out / _PAGE, TEMPLATES / "report.html", gallery=gallery, **values)
    return out / _PAGE
