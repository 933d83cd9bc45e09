from workspaces import first_round

from arena.workers.job_queue import JobQueue, names_in
from arena.workers.jobs import Play


def test_each_job_is_given_once_and_a_worker_first_gets_those_of_its_own_bots(space):
    bots = [{"name": "lowest", "as": f"b{number}"} for number in range(14)]
    jobs = [Play(batch) for batch in first_round(space.read(bots=bots, games=2))]
    queue, known = JobQueue((None, job) for job in jobs), {"b2", "b3", "b11"}
    given = [task[1] for task in iter(lambda: queue.take(known), None)]
    assert sorted(map(str, given)) == sorted(map(str, jobs)) and len(jobs) == 91
    assert names_in(given[0]) <= known and not names_in(given[-1]) & known
