"""What the export tests share."""

import json

import numpy as np
from PIL import Image
from sample_data import sample_dataset

from synthgen.config.exports import ExportOptions
from synthgen.dataset.layout import StoredDataset
from synthgen.export.formats import EXPORTERS


def export(name, out, dataset=None, **options):
    EXPORTERS[name](StoredDataset(dataset or sample_dataset()), out, ExportOptions(**options))
    return out


def pixels(file):
    return np.asarray(Image.open(file)).astype(int)


def parsed(file):
    return json.loads(file.read_bytes())


def by_id(view):
    return {item.id: item for item in view.objects}
