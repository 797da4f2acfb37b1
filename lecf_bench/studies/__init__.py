"""The paper's experiments. Each module has `measure(setup)`, giving rows, and `draw(rows)`."""

STUDIES = ("ablation", "equivariance", "sparsity", "efficiency", "degrees")
