description: MakeHuman's base mesh, shapes, rig and face units, and NAVER's COCO keypoint weights
licence: CC0-1.0 (MakeHuman data), Apache-2.0 (keypoint weights)
credit: The MakeHuman community; NAVER Corp. (Anny)
# Read as data and never installed, since the package's code needs PyTorch.
pip: anny==0.6.2
file: anny-0.6.2-py3-none-any.whl
sha256: bad70bdc2be0dfa9880d60129c3a1339678f08f493184f637dc2825c3e27b8d2
size_mb: 48
