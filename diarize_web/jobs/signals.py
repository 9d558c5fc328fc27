from django.dispatch import Signal

job_finished = Signal()  # sent by its model with `job`, inside the transaction that stores its result
housekeeping = Signal()  # sent every few seconds by each worker, for brief chores
