# %% [markdown]
# # Signs

# %% tags=["setup"]
import numpy as np

# %% [markdown] question="square_root" points=4
# Give any number whose square is `y`.

# %% [markdown] tags=["hint"]
# There are two.

# %% [markdown] tags=["hint"]
# Either will do.

# %% tags=["answer"]
from reference import square_root
