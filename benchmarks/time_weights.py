"""Each simulated person's weight and temperature, beside NumPyro's NUTS on the same model.

Both are timed in processor seconds, since JAX chooses its own number of threads.
"""

import time

import jax
import numpy as np
import numpyro
from numpyro.distributions import Categorical, Uniform
from numpyro.infer import MCMC, NUTS
from timing import faster, fastest

from vuma.behaviour.blend import WEIGHTS, Blend, own_weights
from vuma.behaviour.blocks import Block
from vuma.behaviour.evidence import Weighing
from vuma.behaviour.kinds import CHOICE
from vuma.behaviour.softmax import Softmax
from vuma.scoring import merit
from vuma.ties import ranks

PEOPLE, TRIALS, QUESTIONS = 90, 40, 4
LOG_TEMPERATURES = np.log([0.01, 3])


def logits(usefulness, weight, temperature):
    """(people, trials, questions), from the usefulness (trials, 2, questions) of two norms."""
    first, second = (usefulness / usefulness.max(axis=(0, 2), keepdims=True)).swapaxes(0, 1)
    weight, temperature = weight[:, None, None], temperature[:, None, None]
    return (weight * first + (1 - weight) * second) / temperature


def simulated(rng):
    """The usefulness of random stimuli, and the choices (people, trials) of people who see all."""
    prior = rng.dirichlet(np.ones(3), TRIALS)
    likelihood = rng.dirichlet(np.ones(2), (TRIALS, QUESTIONS, 3))
    usefulness = np.stack(merit(prior, likelihood, ["information_gain", "probability_gain"]), 1)
    true = logits(usefulness, rng.random(PEOPLE), np.exp(rng.uniform(*LOG_TEMPERATURES, PEOPLE)))
    return usefulness, (true + rng.gumbel(size=true.shape)).argmax(-1)


def on_the_grid(usefulness, choices):
    person, situation = np.indices(choices.shape).reshape(2, -1)
    shown, rankings = np.tile(np.arange(QUESTIONS), (TRIALS, 1)), ranks(np.eye(QUESTIONS))
    trial = np.arange(choices.size)
    block = Block(0, shown, usefulness, rankings, trial, person, situation, choices.ravel())
    blend = Blend(Softmax([usefulness]), np.arange(2))
    weighing = Weighing(CHOICE, blend, PEOPLE, len(WEIGHTS)).add(block)
    return own_weights(weighing.evidence(np.arange(len(WEIGHTS))))


def by_sampling(usefulness, choices):
    """The seconds of one chain of 1,000 draws after 500 to warm up, and the draws."""

    def model():
        with numpyro.plate("people", PEOPLE):
            weight = numpyro.sample("weight", Uniform(0, 1))
            log_temperature = numpyro.sample("log_temperature", Uniform(*LOG_TEMPERATURES))
        each = logits(usefulness, weight, jax.numpy.exp(log_temperature))
        numpyro.sample("choices", Categorical(logits=each), obs=choices)

    start = time.process_time()
    sampler = MCMC(NUTS(model), num_warmup=500, num_samples=1000, progress_bar=False)
    sampler.run(jax.random.key(0))
    draws = jax.device_get(sampler.get_samples())
    return time.process_time() - start, draws


def main():
    data = simulated(np.random.default_rng(0))
    [ours] = fastest(lambda: on_the_grid(*data), clock=time.process_time)
    peer, draws = by_sampling(*data)
    faster("Weights of 90 people by 40 trials, beside NumPyro", ours, peer, 50)
    found = on_the_grid(*data)
    for name, mean in (("weight", found.weight), ("log_temperature", np.log(found.temperature))):
        gaps = np.abs(mean - draws[name].mean(0))
        in_sd, r = gaps / draws[name].std(0), np.corrcoef(mean, draws[name].mean(0))[0, 1]
        print(f"  {name}: r = {r:.4f}, at most {gaps.max():.3f} or {in_sd.max():.2f} SD apart")
        assert in_sd.max() < 0.25, name


if __name__ == "__main__":
    main()
