import os

# Tests run side by side, so the numerical libraries' own threads would only get in the way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
