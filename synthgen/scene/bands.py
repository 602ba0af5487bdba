"""The bands of occlusion and scale of NREC's Agricultural Person Detection Dataset."""

CLEAR_ABOVE, HEAVY_BELOW = 0.7, 0.3  # visible fractions
SMALL_BELOW_PX2, LARGE_ABOVE_PX2 = 1300, 3500  # areas of the visible box


def occlusion_band(visible_fraction: float) -> str:
    if visible_fraction > CLEAR_ABOVE:
        return "clear"
    return "heavy" if visible_fraction < HEAVY_BELOW else "partial"


def scale_band(box_area_px2: float) -> str:
    if box_area_px2 < SMALL_BELOW_PX2:
        return "small"
    return "large" if box_area_px2 > LARGE_ABOVE_PX2 else "medium"
