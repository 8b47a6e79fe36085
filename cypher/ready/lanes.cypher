// The lanes of the queue for work. Takes $workspace. Gives lanes.
WITH 'WORK' AS queue
RETURN [i IN {{ lane_heads(queue) }} WHERE i IS NOT NULL | {{ lane(i) }}] AS lanes
