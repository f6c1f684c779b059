"""What the server adds to Streamlit's: the stage's routes, a host check and a warm start."""

import gc
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.routing import BaseRoute
from threadpoolctl import threadpool_limits

from basins.catalogue import lessons
from basins.stage.covers import warm_up
from basins.stage.routes import stage_routes

FIRST_PAGE_SECONDS = 3  # the page that opens with the server comes before warming up the rest


def routes() -> list[BaseRoute]:
    return stage_routes(st.get_option("server.baseUrlPath"))


def middleware() -> list[Middleware]:
    # Streamlit applies `allowedHosts` to its own socket only.
    hosts = st.get_option("server.allowedHosts") or ["*"]
    return [Middleware(TrustedHostMiddleware, allowed_hosts=hosts)]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    Thread(target=_prepare, daemon=True).start()
    yield


def _prepare() -> None:
    lessons()  # loads NumPy's and SciPy's BLAS, which must come before limiting them
    gc.freeze()  # or a full collection walks every module, and stalls a drag for a tenth of a second
    threadpool_limits(1)  # threads only slow matrices this small, the more so with many visitors
    time.sleep(FIRST_PAGE_SECONDS)
    warm_up()
