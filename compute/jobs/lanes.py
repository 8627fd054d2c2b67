"""Each lane has workers of its own, so that quick work never queues behind slow work."""

from typing import Literal, get_args

WorkerLane = Literal["quick", "fitting", "compiling"]
"""For PCA, neighbours, scores and evidence; for fits; and for fits that compile for long first."""
WORKER_LANES: tuple[WorkerLane, ...] = get_args(WorkerLane)
Lane = WorkerLane | Literal["server"]
"""The server's lane is for steps that read the user's table, which no worker is ever sent."""
