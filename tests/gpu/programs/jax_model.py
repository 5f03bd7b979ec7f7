"""A small model through JAX, whose one allocation takes most of the GPU's memory."""
import jax
import jax.numpy as jnp


@jax.jit
def loss(weights, x):
    return jnp.mean(jax.nn.softmax(jnp.tanh(x @ weights)) ** 2)


x = jax.random.normal(jax.random.key(5), (256, 512))
weights = jnp.sin(jnp.arange(512 * 128, dtype=jnp.float32)).reshape(512, 128) / 20
print(jax.default_backend(), f"{loss(weights, x):.4g}", f"{jnp.abs(jax.grad(loss)(weights, x)).sum():.3g}", jnp.sort(x[0])[0])
