"""Each function makes a healthy job into a faulty one, or into one that only looks so."""

from dataclasses import replace

from .clock import MINUTE
from .spark import GIB, KIB, MIB

# Faulty shapes.


def idle_memory(job, random):
    heap_mb = random.choice((32768, 49152, 65536))
    return replace(job, heap_mb=heap_mb, heap_use=job.heap_use * job.heap_mb / heap_mb)


def idle_executors(job, random):
    factor = random.randint(6, 12)
    return replace(job, executors=job.executors * factor, busy=job.busy / factor)


def spill(job, random):
    return replace(job, heap_use=0.9, spill_bytes=random.randint(15, 200) * GIB)


def too_many_partitions(job, random):
    return replace(job, partition_seconds=random.uniform(0.08, 0.3), partition_bytes=random.randint(50, 900) * KIB)


def too_few_partitions(job, random):
    return replace(job, partitions=random.randint(2, 6), partition_bytes=random.randint(3, 10) * GIB)


def tiny_files(job, random):
    return replace(job, files=random.randint(1000, 20000), file_bytes=random.randint(20, 1500) * KIB)


def over_an_hour(job, random):
    return replace(job, seconds=random.randint(70, 180) * MINUTE, executors=2)


def several_times_longer(job, random):
    return replace(job, seconds=job.seconds * random.uniform(3, 4.8))


def skew(job, random):
    share = random.uniform(0.35, 0.8)
    return replace(
        job,
        burst_executors=job.executors,
        partitions=random.choice((32, 64, 100, 200)),
        partition_bytes=40 * MIB,
        record_share=share,
        time_share=share * random.uniform(0.85, 1),
    )


def skew_for_hours(job, random):
    return replace(skew(job, random), seconds=random.randint(70, 120) * MINUTE, executors=4, burst_executors=4)


# Healthy shapes.


def small_heap(job, random):
    """Mostly unused, but there is nothing worth taking away."""
    return replace(job, heap_mb=1024, heap_use=random.uniform(0.2, 0.35))


def dynamic_allocation(job, random):
    return replace(job, burst_executors=job.executors * random.randint(8, 20))


def slight_spill(job, random):
    return replace(job, spill_bytes=random.randint(50, 800) * MIB)


def many_full_partitions(job, random):
    return replace(job, seconds=1500, executors=random.randint(16, 24), partition_seconds=10)


def small_job(job, random):
    """Its partitions are small, but there are few."""
    return replace(job, seconds=random.randint(15, 40), executors=1, partition_seconds=0.4, partition_bytes=200 * KIB)


def few_small_files(job, random):
    return replace(job, files=random.randint(1, 4), file_bytes=random.randint(5, 500) * KIB)


def many_large_files(job, random):
    return replace(job, files=random.randint(1000, 3000), file_bytes=random.randint(100, 250) * MIB)


def just_under_an_hour(job, random):
    return replace(job, seconds=random.randint(48, 55) * MINUTE, executors=2)


def slightly_longer(job, random):
    return replace(job, seconds=job.seconds * random.uniform(1.1, 1.3))


def straggler(job, random):
    return replace(skew(job, random), record_share=0)


def large_but_quick(job, random):
    return replace(job, record_share=random.uniform(0.35, 0.6), partition_bytes=40 * MIB)


def large_and_slow_apart(job, random):
    return replace(skew(job, random), largest_is_slowest=False)


def split_skew(job, random):
    return replace(skew(job, random), skew_split=True)


def short_skew(job, random):
    return replace(skew(job, random), seconds=random.randint(30, 75), partitions=32)


def one_task(job, random):
    return replace(job, seconds=random.randint(150, 300), executors=1, partitions=1, partition_bytes=100 * MIB)


def two_even_tasks(job, random):
    return replace(one_task(job, random), partitions=2)


def mildly_uneven(job, random):
    """The largest of many tasks is two or three times the median."""
    share = random.uniform(2, 3) / 64
    return replace(job, burst_executors=16, executors=16, partitions=64, record_share=share, time_share=share)
