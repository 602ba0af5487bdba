"""Whether COLMAP, given a clip's pictures, masks and lens but no poses, recovers its trajectory.

python benchmarks/colmap_trajectory.py out/street WORK_FOLDER --shot 0

One camera cannot tell scale, so the path is aligned to ours by a similarity before it is compared.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pycolmap
from scipy.spatial.transform import Rotation

from synthgen import Dataset
from synthgen.config.exports import ExportOptions
from synthgen.dataset.layout import StoredDataset
from synthgen.export.formats import EXPORTERS

TARGET = 0.02  # of the path's length


def reconstruct(folder, camera, work):
    database, reading = work / "database.db", pycolmap.ImageReaderOptions()
    reading.mask_path = folder / "masks"
    reading.camera_model, reading.camera_params = camera.model.name, camera.params_to_string()
    pycolmap.set_random_seed(0)
    pycolmap.extract_features(
        database, folder / "images", camera_mode=pycolmap.CameraMode.SINGLE, reader_options=reading
    )
    pycolmap.match_sequential(database)
    options = pycolmap.IncrementalPipelineOptions()
    options.ba_refine_focal_length = options.ba_refine_extra_params = False
    # The defaults reject a first pair that moves straight ahead, as a vehicle's camera does.
    options.mapper.init_max_forward_motion, options.mapper.init_min_tri_angle = 1, 3
    models = pycolmap.incremental_mapping(database, folder / "images", work, options)
    if not models:
        sys.exit("COLMAP made no model.")
    return max(models.values(), key=lambda model: model.num_reg_images())


def centres(model):
    images = (model.image(number) for number in model.reg_image_ids())
    return dict(sorted((image.name, image.projection_center()) for image in images))


def aligned(points, target):
    points, middle = points - points.mean(axis=0), target.mean(axis=0)
    turned = Rotation.align_vectors(target - middle, points)[0].apply(points)
    return middle + turned * np.vdot(turned, target - middle) / np.vdot(turned, turned)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dataset", type=Path)
    parser.add_argument("work", type=Path, help="a new folder")
    parser.add_argument("--shot", type=int, default=0)
    args = parser.parse_args()
    args.work.mkdir(parents=True)
    shot = Dataset(args.dataset).shot(args.shot)
    options = ExportOptions(camera=shot.cameras[:1])
    EXPORTERS["colmap"](StoredDataset(args.dataset), args.work / "export", options)
    folder = args.work / f"export/{shot.split}/{shot.index:06}"
    ours = pycolmap.Reconstruction(folder / "sparse/0")
    model = reconstruct(folder, ours.camera(1), args.work)
    truth, found = centres(ours), centres(model)
    length = np.linalg.norm(np.diff(list(truth.values()), axis=0), axis=1).sum()
    target = np.array([truth[name] for name in found])
    errors = np.linalg.norm(aligned(np.array(list(found.values())), target) - target, axis=1)
    shares = errors / length
    print(f"Placed {len(found)} of {len(truth)} frames, with {model.num_points3D()} points.")
    print(
        f"Error as a share of the {length:.1f} m path: "
        f"RMS {np.sqrt(np.mean(shares**2)):.2%}, worst {shares.max():.2%}."
    )
    sys.exit(len(found) < len(truth) or bool(shares.max() > TARGET))


if __name__ == "__main__":
    main()
