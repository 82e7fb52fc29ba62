"""Blocking calls from the event loop."""

import asyncio
import threading

import pytest

from netres.threads import BlockingCalls


@pytest.mark.parametrize("is_local", [True, False])
def test_a_long_call_does_not_hold_the_loop(is_local):
    async def main():
        thread, released = BlockingCalls("test", is_local), threading.Event()
        call = thread.run(released.wait, 60)
        released.set()  # never reached in time if the loop stood by to the end
        try:
            return await call
        finally:
            thread.close()

    assert asyncio.run(main()) is True


@pytest.mark.parametrize("is_local", [True, False])
def test_a_calls_own_timeout_reaches_its_caller(is_local):
    def time_out():
        raise TimeoutError("its own")

    async def main():
        await BlockingCalls("test", is_local).run(time_out)

    with pytest.raises(TimeoutError, match="its own"):
        asyncio.run(main())
