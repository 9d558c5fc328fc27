"""A worker: Celery wakes `foreman`, which has a `child` process `compute` each job, while `housekeeper` tidies up."""
