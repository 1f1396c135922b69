"""Processor time, which other work on the machine disturbs less than the clock."""

import psutil


def processor_seconds(pid: int) -> float:
    """Of a process and all its children, running or ended."""
    process = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:4]) for each in (process, *process.children(recursive=True)))
