"""Planning shots and supervising the processes that render them."""
