"""Terrain the slow way: a general least-squares solve for each cell, and the textbook formulas."""

import numpy as np

EPSILON = np.finfo(float).eps


def coefficients(dem, cells, dx, dy, half, sigma=(np.inf, np.inf), partial=False):
    """a to f at each of `cells`. `half` and `sigma` are (x, y); `dx` and `dy` may vary by row."""
    padded = np.pad(np.asarray(dem, float), [(half[1],) * 2, (half[0],) * 2], constant_values=np.nan)
    down, right = (k.ravel() for k in np.mgrid[-half[1] : half[1] + 1, -half[0] : half[0] + 1])
    design = np.stack([right**2, down**2, -right * down, right, -down, np.ones(len(down))], axis=1)
    root_weight = np.exp(-0.25 * ((right / sigma[0]) ** 2 + (down / sigma[1]) ** 2))
    solved = np.full((len(cells), 6), np.nan)
    for i, (row, column) in enumerate(cells):
        window = padded[row + half[1] + down, column + half[0] + right]
        centre, valid = window[len(window) // 2], np.isfinite(window)
        if not (valid.all() or (partial and np.isfinite(centre))):
            continue
        matrix, heights = (design * root_weight[:, None])[valid], ((window - centre) * root_weight)[valid]
        x, y = (np.broadcast_to(size, len(dem))[row] for size in (dx, dy))
        if np.linalg.matrix_rank(design[valid]) == 6:
            solved[i] = np.linalg.lstsq(matrix, heights, rcond=None)[0] / [x * x, y * y, x * y, x, y, 1]
            solved[i, 5] += centre
        elif np.linalg.matrix_rank(design[valid, 3:]) == 3:
            solved[i, 3:5] = np.linalg.lstsq(matrix[:, 3:], heights, rcond=None)[0][:2] / [x, y]
    return solved.T


def metrics(a, b, c, d, e, f):
    p, q, r, s, t = d, e, 2 * a, c, 2 * b
    w = 1 + p * p + q * q
    g = np.where(p * p + q * q > 1e-24, p * p + q * q, np.nan)
    mean = ((1 + q * q) * r - 2 * p * q * s + (1 + p * p) * t) / (2 * w**1.5)
    gaussian = (r * t - s * s) / w**2
    spread = np.sqrt(np.maximum(0, mean**2 - gaussian))
    low, high = mean - spread, mean + spread
    profile = (p * p * r + 2 * p * q * s + q * q * t) / (g * w**1.5)
    across = q * q * r - 2 * p * q * s + p * p * t
    tangential = across / (g * np.sqrt(w))
    aspect = np.arctan2(-p, -q) % (2 * np.pi) + 0 * g
    return {
        "fitted_surface": f,
        "dzdx": p,
        "dzdy": q,
        "d2zdx2": r,
        "d2zdxdy": s,
        "d2zdy2": t,
        "slope": np.hypot(p, q),
        "slope_degrees": np.degrees(np.arctan(np.hypot(p, q))),
        "aspect_radians": aspect,
        "aspect_degrees": np.degrees(aspect),
        "laplacian": r + t,
        "hessian_determinant": r * t - s * s,
        "mean_curvature": mean,
        "gaussian_curvature": gaussian,
        "maximum_curvature": high,
        "minimum_curvature": low,
        "curvedness": np.sqrt((high**2 + low**2) / 2),
        "shape_index": 2 / np.pi * np.arctan2(-mean, spread),
        "profile_curvature": profile,
        "plan_curvature": across / g**1.5,
        "tangential_curvature": tangential,
        "difference_curvature": (profile - tangential) / 2,
        "horizontal_excess_curvature": tangential - low,
        "vertical_excess_curvature": profile - low,
        "accumulation_curvature": tangential * profile,
        "ring_curvature": (tangential - low) * (profile - low),
        "rotor": ((p * p - q * q) * s - p * q * (r - t)) / g**1.5,
    }


DERIVATIVES = ["fitted_surface", "dzdx", "dzdy", "d2zdx2", "d2zdxdy", "d2zdy2", "slope", "laplacian"]


def assert_close(actual, expected, name="", floor=0.0):
    np.testing.assert_allclose(
        actual, expected, rtol=0, atol=1e-6 * np.nanmax(np.abs(expected), initial=0) + floor, err_msg=name
    )


def assert_fit(layers, dem, cells, *arguments, **options):
    expected = metrics(*coefficients(dem, cells, *arguments, **options))
    assert np.isfinite(expected["slope"]).any()
    for name, values in layers.items():
        assert_close(np.asarray(values)[tuple(np.transpose(cells))], expected[name], name)


def every_cell(dem):
    return list(np.ndindex(dem.shape))


def around(values, row, column, inside):
    """The valid values whose offsets (down, right) pass `inside`."""
    down, right = np.indices(values.shape) - np.array([row, column])[:, None, None]
    return values[inside(down, right) & np.isfinite(values)]
