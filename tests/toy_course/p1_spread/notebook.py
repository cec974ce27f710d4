# %% [markdown]
# # Spread

# %% tags=["setup"]
import numpy as np
import sympy as sp

# %% [markdown] question="centre" points=4
# Subtract the mean. There may be only one value.

# %% [markdown] tags=["hint"]
# Find the mean first.

# %% [markdown] tags=["hint"]
# Arrays broadcast.

# %% tags=["answer"]
from reference import centre

# %%
demo_values = np.arange(3.0)
print(centre(demo_values))

# %% [markdown] question="spread" points=4 part="a"
# Give the least and the greatest value.

# %% [markdown] tags=["hint"]
# There are two results.

# %% [markdown] tags=["hint"]
# The least comes first.

# %% tags=["answer"]
from reference import spread

# %% [markdown] question="coin_variance" points=2
# Give the variance of a coin that shows 1 with probability $p$.

# %% [markdown] tags=["hint"]
# Square the coin.

# %% [markdown] tags=["hint"]
# It vanishes at both ends.

# %% tags=["answer"]
from reference import coin_variance

# %% [markdown] question="robust_centre" points=1
# Which resists outliers, `"mean"` or `"median"`?

# %% [markdown] tags=["hint"]
# Move one value far away.

# %% [markdown] tags=["hint"]
# Watch both.

# %% tags=["answer"]
from reference import robust_centre

# %% [markdown] question="zero_sum_proof" part="b"
# Show that centred values add up to zero.

# %% [markdown] tags=["hint"]
# Split the sum.

# %% [markdown] tags=["hint"]
# Use the definition.

# %% [markdown] tags=["answer"]
# The values add up to $N$ times their mean, and that is exactly the amount that we take away
# from them in total, so nothing is left over.

# %% [markdown] tags=["rubric"]
# - (2) Splits the sum into the values and the copies of their mean.
# - (1) Concludes.

# %% [markdown]
# That is all.
