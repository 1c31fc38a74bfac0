from texturist.core.jit import kernel


def test_a_kernel_works_where_it_cannot_be_cached():
    nowhere = eval("lambda x: x + 1")  # with no file, Numba finds no folder to write to
    assert kernel(nowhere)(1) == 2
