"""A real Ray cluster on loopback."""

import os
import pickle
import random
from dataclasses import replace

import psutil
import pytest
from faults import BOXES, contents, kill_once, ray_cluster, rendering, run

from synthgen.config.load import load_config
from synthgen.dataset.header import open_dataset
from synthgen.errors import SynthgenError
from synthgen.farm.cluster import _Supervisor, check_address, reservation
from synthgen.farm.inputs import prepare
from synthgen.farm.machine import software
from synthgen.farm.node import Order
from synthgen.farm.options import NodeOptions

CONFIG = [*BOXES, "--set=shots=6", "--set=camera.resolution=[32, 24]"]


def test_nodes_come_and_go_and_one_of_another_version_is_left_out(tmp_path, monkeypatch):
    run(*rendering(CONFIG, tmp_path / "clean", "--workers", 1))
    with ray_cluster(1) as cluster:
        kill_once("ray node", random.Random(1), CONFIG, tmp_path / "out", 6, cluster)
        assert contents(tmp_path / "out") == contents(tmp_path / "clean")

        ours = psutil.Process().children(recursive=True)
        sockets = [s for p in ours if p.status() != "zombie" for s in p.net_connections()]
        assert {s.laddr.ip.removeprefix("::ffff:") for s in sockets} == {"127.0.0.1"}
        assert not [
            p for p in ours if p.status() != "zombie" and "dashboard.py" in str(p.cmdline())
        ]

        cluster.remove_node(*cluster.worker_nodes, allow_graceful=False)
        (metadata := tmp_path / "old/bpy-4.0.dist-info").mkdir(parents=True)
        (metadata / "METADATA").write_text("Name: bpy\nVersion: 4.0\n")
        with monkeypatch.context() as patch:
            patch.setenv("PYTHONPATH", str(metadata.parent), prepend=os.pathsep)
            cluster.add_node(num_cpus=1)
        printed = run(*rendering(CONFIG, tmp_path / "none", "--ray", cluster.address), status=1)
        assert "with Blender 4.0, but the run needs" in printed
        assert not (tmp_path / "none/shots").exists()


@pytest.fixture
def order(tmp_path):
    return Order(load_config(BOXES[1]), NodeOptions(), tmp_path, tmp_path, 8, software())


def test_a_node_must_see_the_folder_and_the_same_inputs(order, tmp_path):
    def opened(order):
        return list(_Supervisor().open(order.software, pickle.dumps(order), 1))

    open_dataset(tmp_path, prepare(order.config))
    with pytest.raises(SynthgenError, match="shared storage"):
        opened(replace(order, scratch=tmp_path / "made by the run, elsewhere"))
    with pytest.raises(SynthgenError, match="seed"):
        opened(replace(order, config=load_config(BOXES[1], ["seed=1"])))


def test_a_node_uses_only_the_gpus_that_ray_grants(order):
    def reserved(device, **free):
        cpus, gpus, sent = reservation(free, replace(order, options=NodeOptions(device=device)))
        return cpus, gpus, sent.options.device

    assert reserved("auto", CPU=16, GPU=2) == (16, 2, "auto")
    assert reserved("auto", CPU=7.5, GPU=0.5) == (7, 0, "cpu")
    assert reserved("cpu", CPU=16, GPU=2) == (16, 0, "cpu")
    with pytest.raises(SynthgenError, match="no free GPU"):
        reserved("gpu", CPU=16)


@pytest.mark.parametrize("address", ["head", "ray://head:10001", "head:port", "head:70000", ""])
def test_an_address_of_the_wrong_form_is_refused(address):
    with pytest.raises(SynthgenError, match="HOST:PORT"):
        check_address(address)
