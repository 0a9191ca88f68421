openapi: "3.1.0"
info:
  title: Steward
  version: "1"
  description: >-
    Every command of the command line but those that start or test something locally. `x-commands` names the commands
    that an operation serves, and docs/cli.md explains their options. An operation with `x-socket-only` is served only
    on the state folder's socket. With `page_size`, a list comes in pages, with the headers X-Total-Count and Link.
    Beyond loopback every operation takes a token; docs/security.md says of which role.
paths:
  /healthz:
    get:
      operationId: get_health
      summary: Whether it runs
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /readyz:
    get:
      operationId: get_readiness
      summary: Whether it can store commands
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: get_metrics
      summary: Prometheus metrics
      responses:
        "200": {$ref: "#/components/responses/Text"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/commands:
    post:
      operationId: post_commands
      summary: Take in commands or OpenLineage events, durably
      x-commands: [ingest]
      requestBody: {required: true, content: {application/x-ndjson: {}}}
      responses:
        "200": {$ref: "#/components/responses/Receipt"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/lineage:
    post:
      operationId: post_lineage
      summary: Take in one OpenLineage event
      requestBody: {required: true, content: {application/json: {}}}
      responses:
        "200": {$ref: "#/components/responses/Receipt"}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: get_lineage
      summary: Walk the graph from a node or TABLE.COLUMN
      x-commands: [lineage]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - {name: "direction", in: query, required: true, schema: {type: string, enum: [upstream, downstream]}}
        - {name: "depth", in: query, schema: {type: integer}}
        - {name: "limit", in: query, schema: {type: integer}}
        - {name: "follow", in: query, schema: {type: string, enum: [data, all]}}
        - $ref: "#/components/parameters/at"
        - {name: "format", in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/lineage/batch:
    post:
      operationId: post_lineage_batch
      summary: Take in an array of OpenLineage events
      requestBody: {required: true, content: {application/json: {}}}
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/paths:
    get:
      operationId: get_paths
      summary: The ways from one node to another
      x-commands: [paths]
      parameters:
        - {name: "from", in: query, required: true, schema: {type: string}}
        - {name: "to", in: query, required: true, schema: {type: string}}
        - {name: "from_type", in: query, schema: {type: string}}
        - {name: "from_namespace", in: query, schema: {type: string}}
        - {name: "to_type", in: query, schema: {type: string}}
        - {name: "to_namespace", in: query, schema: {type: string}}
        - {name: "limit", in: query, schema: {type: integer}}
        - {name: "depth", in: query, schema: {type: integer}}
        - {name: "follow", in: query, schema: {type: string, enum: [data, all]}}
        - $ref: "#/components/parameters/at"
        - {name: "format", in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/graph:
    get:
      operationId: get_graph
      summary: Every edge
      x-commands: [graph]
      parameters:
        - $ref: "#/components/parameters/at"
        - {name: "format", in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Graph"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/entities:
    get:
      operationId: get_entities
      summary: Every entity of a type; name is a glob
      x-commands: [list]
      parameters:
        - {name: "type", in: query, required: true, schema: {type: string}}
        - {name: "name", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/EntityList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/entity:
    get:
      operationId: get_entity
      summary: One entity and its neighbours
      x-commands: [show]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/at"
      responses:
        "200": {$ref: "#/components/responses/Entity"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/export:
    get:
      operationId: get_export
      summary: The state as commands
      x-commands: [export]
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/findings:
    get:
      operationId: get_findings
      summary: Run the models
      x-commands: [findings]
      parameters:
        - {name: "kind", in: query, schema: {type: string}}
        - {name: "owner", in: query, schema: {type: string}}
        - {name: "all", in: query, schema: {type: boolean}}
        - $ref: "#/components/parameters/now"
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/FindingList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/findings/history:
    get:
      operationId: get_finding_history
      summary: When each finding came and went
      x-commands: [findings history]
      parameters:
        - {name: "name", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/explain:
    get:
      operationId: get_explanation
      summary: All that the models make of an entity or a finding
      x-commands: [explain]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/now"
      responses:
        "200": {$ref: "#/components/responses/Explanation"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/report:
    get:
      operationId: get_report
      summary: Findings by owner, and the last night
      x-commands: [report]
      parameters:
        - {name: "owner", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/now"
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/nights:
    get:
      operationId: get_nights
      summary: The batches
      x-commands: [nights]
      parameters:
        - $ref: "#/components/parameters/now"
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/NightList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/night:
    get:
      operationId: get_night
      summary: Why a batch took as long as it did, and which goals it met
      x-commands: [night]
      parameters:
        - {name: "batch", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/now"
      responses:
        "200": {$ref: "#/components/responses/Night"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sandbox/backtest:
    get:
      operationId: get_backtest
      summary: Predict each night from the earlier ones
      x-commands: [sandbox backtest]
      parameters:
        - {name: "last", in: query, schema: {type: integer}}
        - $ref: "#/components/parameters/now"
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sandbox/forecast:
    get:
      operationId: get_forecast
      summary: Play the rest of the night in progress
      x-commands: [sandbox forecast]
      parameters:
        - {name: "runs", in: query, schema: {type: integer}}
        - {name: "seed", in: query, schema: {type: integer}}
        - $ref: "#/components/parameters/now"
      responses:
        "200": {$ref: "#/components/responses/Outlook"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sandbox/capacity:
    get:
      operationId: get_capacity
      summary: The least capacity that meets a deadline
      x-commands: [sandbox capacity]
      parameters:
        - {name: "deadline", in: query, schema: {type: string}}
        - {name: "load", in: query, schema: {type: number}}
        - {name: "pool", in: query, schema: {type: string}}
        - {name: "resource", in: query, schema: {type: string}}
        - {name: "confidence", in: query, schema: {type: number}}
        - {name: "mark", in: query, schema: {type: integer}}
        - {name: "night", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/now"
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sandbox/optimize:
    get:
      operationId: get_optimum
      summary: Search for better starts and priorities
      x-commands: [sandbox optimize]
      parameters:
        - {name: "mark", in: query, schema: {type: integer}}
        - {name: "deadlines", in: query, schema: {type: boolean}}
        - {name: "seconds", in: query, schema: {type: number}}
        - {name: "night", in: query, schema: {type: string}}
        - {name: "runs", in: query, schema: {type: integer}}
        - {name: "seed", in: query, schema: {type: integer}}
        - $ref: "#/components/parameters/now"
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sandbox/run:
    post:
      operationId: post_test_run
      summary: Play the scenarios in the body, and store nothing
      x-commands: [sandbox run]
      parameters:
        - {name: "night", in: query, schema: {type: string}}
        - {name: "runs", in: query, schema: {type: integer}}
        - {name: "seed", in: query, schema: {type: integer}}
        - {name: "timeline", in: query, schema: {type: boolean}}
        - $ref: "#/components/parameters/now"
      requestBody: {required: true, content: {application/yaml: {}}}
      responses:
        "200": {$ref: "#/components/responses/TestRun"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/lifecycle:
    get:
      operationId: get_lifecycle
      summary: Each table's heat, and why
      x-commands: [lifecycle]
      parameters:
        - {name: "partitions", in: query, schema: {type: boolean}}
        - $ref: "#/components/parameters/now"
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/grades:
    get:
      operationId: get_grades
      summary: Each task's grade, and why
      x-commands: [grades]
      parameters:
        - {name: "name", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/GradeList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/plan:
    get:
      operationId: get_plan
      summary: What the policies call for
      x-commands: [plan]
      parameters:
        - {name: "id", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/now"
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/StepList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/actions:
    get:
      operationId: get_actions
      summary: The journal
      x-commands: [actions]
      parameters:
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/StepList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/agents:
    get:
      operationId: get_agents
      summary: Each agent's last pass
      x-commands: [agents]
      parameters:
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/AgentList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/quality:
    get:
      operationId: get_quality
      summary: The accuracy, coverage and timeliness of lineage
      x-commands: [quality]
      parameters:
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/standby:
    get:
      operationId: get_standby
      summary: Whether this daemon acts or stands by
      x-commands: [standby]
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/gaps:
    get:
      operationId: get_gaps
      summary: Losses from Kafka
      x-commands: [gaps]
      parameters:
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks:
    get:
      operationId: get_tasks
      summary: The runner's tasks
      x-commands: [tasks]
      parameters:
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/slots:
    get:
      operationId: get_task_slots
      summary: What ran, runs and waits
      x-commands: [tasks slots]
      parameters:
        - {name: "task", in: query, schema: {type: string}}
        - {name: "in", in: query, schema: {type: string}}
        - {name: "from", in: query, schema: {type: string}}
        - {name: "to", in: query, schema: {type: string}}
        - {name: "limit", in: query, schema: {type: integer}}
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/log:
    get:
      operationId: get_task_log
      summary: A slot's tries, with their output
      x-commands: [tasks log]
      security: [{operator: []}]
      parameters:
        - {name: "task", in: query, required: true, schema: {type: string}}
        - {name: "slot", in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Any"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/changes:
    get:
      operationId: get_task_changes
      summary: The changes that lie over the task files
      x-commands: [tasks changes]
      security: [{operator: []}]
      parameters:
        - {name: "all", in: query, schema: {type: boolean}}
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/reload:
    post:
      operationId: reload_tasks
      summary: Read the task files again
      x-commands: [tasks reload]
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Any"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/run:
    post:
      operationId: run_task
      summary: Queue a slot
      x-commands: [tasks run]
      security: [{operator: []}]
      parameters:
        - {name: "task", in: query, required: true, schema: {type: string}}
        - {name: "slot", in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Any"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/retry:
    post:
      operationId: retry_task
      summary: Queue a failed slot again
      x-commands: [tasks retry]
      security: [{operator: []}]
      parameters:
        - {name: "task", in: query, required: true, schema: {type: string}}
        - {name: "slot", in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Any"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/backfill:
    post:
      operationId: backfill_tasks
      summary: Queue a range of dates
      x-commands: [tasks backfill]
      security: [{operator: []}]
      parameters:
        - {name: "tasks", in: query, required: true, schema: {type: string}}
        - {name: "from", in: query, required: true, schema: {type: string}}
        - {name: "to", in: query, schema: {type: string}}
        - {name: "downstream", in: query, schema: {type: boolean}}
        - {name: "rerun", in: query, schema: {type: boolean}}
      responses:
        "200": {$ref: "#/components/responses/Any"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/cancel:
    post:
      operationId: cancel_slots
      summary: End a task's open slots, or those whose ids the body lists
      x-commands: [tasks cancel]
      security: [{operator: []}]
      parameters:
        - {name: "task", in: query, schema: {type: string}}
        - {name: "slot", in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Any"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/follow:
    post:
      operationId: follow_slots
      summary: The state of the slots whose ids the body lists
      security: [{operator: []}]
      parameters:
        - {name: "only_look", in: query, schema: {type: boolean}}
      requestBody: {required: true, content: {application/json: {}}}
      responses:
        "200": {$ref: "#/components/responses/Any"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/change:
    post:
      operationId: change_task
      summary: Lay a change over a task's file
      x-commands: [tasks change, tasks pause]
      security: [{operator: []}]
      parameters:
        - {name: "task", in: query, required: true, schema: {type: string}}
        - {name: "pause", in: query, schema: {type: boolean}}
        - {name: "add_dependency", in: query, schema: {type: string}}
        - {name: "remove_dependency", in: query, schema: {type: string}}
        - {name: "defer_to", in: query, schema: {type: string}}
        - {name: "start", in: query, schema: {type: string}}
        - {name: "priority", in: query, schema: {type: number}}
        - {name: "pool", in: query, schema: {type: string}}
        - {name: "retries", in: query, schema: {type: integer}}
        - {name: "timeout", in: query, schema: {type: string}}
        - {name: "resource", in: query, schema: {type: string}}
        - {name: "setting", in: query, schema: {type: string}}
        - {name: "id", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/until"
        - {name: "reason", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/undo:
    post:
      operationId: undo_task_change
      summary: Take a change back
      x-commands: [tasks undo]
      security: [{operator: []}]
      parameters:
        - {name: "id", in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tasks/resume:
    post:
      operationId: resume_task
      summary: End a task's pauses
      x-commands: [tasks resume]
      security: [{operator: []}]
      parameters:
        - {name: "task", in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/messages:
    post:
      operationId: post_messages
      summary: Commands in the command line's own framing
      x-socket-only: true
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        "200": {$ref: "#/components/responses/Receipt"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/rejected:
    get:
      operationId: get_rejected
      summary: Refused messages; with an id, that one whole
      x-commands: [rejected, rejected show]
      security: [{operator: []}]
      parameters:
        - {name: "id", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/rejected/replay:
    post:
      operationId: replay_rejected
      summary: Try refused messages again
      x-commands: [rejected replay]
      security: [{operator: []}]
      parameters:
        - {name: "id", in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Receipt"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/rejected/drop:
    post:
      operationId: drop_rejected
      summary: Forget one refused message, or all
      x-commands: [rejected drop]
      security: [{operator: []}]
      parameters:
        - {name: "id", in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/gaps/acknowledge:
    post:
      operationId: acknowledge_gap
      summary: Accept a loss
      x-commands: [gaps acknowledge]
      security: [{operator: []}]
      parameters:
        - {name: "id", in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/findings/acknowledge:
    post:
      operationId: acknowledge_finding
      summary: Say that a finding is known
      x-commands: [findings acknowledge]
      security: [{operator: []}]
      parameters:
        - {name: "id", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/until"
        - {name: "note", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Finding"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/findings/mute:
    post:
      operationId: mute_finding
      summary: Silence a finding for a time
      x-commands: [findings mute]
      security: [{operator: []}]
      parameters:
        - {name: "id", in: query, required: true, schema: {type: string}}
        - {name: "until", in: query, required: true, schema: {type: string}}
        - {name: "note", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Finding"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/findings/reopen:
    post:
      operationId: reopen_finding
      summary: Take either back
      x-commands: [findings reopen]
      security: [{operator: []}]
      parameters:
        - {name: "id", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Finding"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/apply:
    post:
      operationId: post_apply
      summary: Carry out the plan
      x-commands: [apply]
      security: [{operator: []}]
      parameters:
        - $ref: "#/components/parameters/now"
      responses:
        "200": {$ref: "#/components/responses/StepList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/approve:
    post:
      operationId: post_approve
      summary: Let the next run carry out a step
      x-commands: [approve]
      security: [{operator: []}]
      parameters:
        - {name: "id", in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/StepList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/undo:
    post:
      operationId: post_undo
      summary: Reverse an action, or lift a veto
      x-commands: [undo]
      security: [{operator: []}]
      parameters:
        - {name: "id", in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/StepList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/veto:
    post:
      operationId: post_veto
      summary: Keep a step's action from its subject
      x-commands: [veto]
      security: [{operator: []}]
      parameters:
        - {name: "id", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/until"
        - {name: "note", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/StepList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/hold:
    post:
      operationId: post_hold
      summary: Keep every policy from an entity
      x-commands: [hold place]
      security: [{operator: []}]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - {name: "reason", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/hold/lift:
    post:
      operationId: lift_hold
      summary: Take that back
      x-commands: [hold lift]
      security: [{operator: []}]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/create/table:
    post:
      operationId: create_table
      summary: Make a table that the catalog describes
      x-commands: [create table]
      security: [{operator: []}]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/namespace"
        - {name: "on", in: query, schema: {type: string, enum: [engine, spark]}}
        - {name: "dry_run", in: query, schema: {type: boolean}}
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/create/database:
    post:
      operationId: create_database
      summary: Make a database and its tables
      x-commands: [create database]
      security: [{operator: []}]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/namespace"
        - {name: "on", in: query, schema: {type: string, enum: [engine, spark]}}
        - {name: "dry_run", in: query, schema: {type: boolean}}
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/query:
    post:
      operationId: post_query
      summary: Run the SQL in the body on the engine; the reply is a live stream
      x-commands: [query]
      x-socket-only: true
      parameters:
        - {name: "output", in: query, schema: {type: string}}
        - {name: "source", in: query, schema: {type: string}}
        - {name: "folder", in: query, schema: {type: string}}
        - {name: "timeout", in: query, schema: {type: string}}
        - {name: "label", in: query, schema: {type: string}}
        - {name: "user", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/now"
      requestBody: {required: true, content: {text/plain: {}}}
      responses:
        "200": {$ref: "#/components/responses/Stream"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/load:
    post:
      operationId: post_load
      summary: Load the local files that the body names
      x-commands: [load]
      x-socket-only: true
      parameters:
        - {name: "table", in: query, required: true, schema: {type: string}}
        - {name: "format", in: query, schema: {type: string}}
        - {name: "separator", in: query, schema: {type: string}}
        - {name: "decimal_mark", in: query, schema: {type: string}}
        - {name: "date_order", in: query, schema: {type: string}}
        - {name: "encoding", in: query, schema: {type: string}}
        - {name: "null", in: query, schema: {type: string}}
        - {name: "header", in: query, schema: {type: string}}
        - {name: "skip_lines", in: query, schema: {type: integer}}
        - {name: "cluster_by", in: query, schema: {type: string}}
        - {name: "overwrite", in: query, schema: {type: boolean}}
        - {name: "timeout", in: query, schema: {type: string}}
        - {name: "output", in: query, schema: {type: string}}
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        "200": {$ref: "#/components/responses/Stream"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cancel:
    post:
      operationId: post_cancel
      summary: Cancel a running query or load
      x-socket-only: true
      parameters:
        - {name: "id", in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/spark-sql:
    get:
      operationId: get_spark_sql
      summary: The Spark SQL that reads one of the engine's tables
      x-commands: [spark-sql]
      x-socket-only: true
      parameters:
        - {name: "table", in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/settings:
    get:
      operationId: get_settings
      summary: What the command line needs of the configuration
      x-socket-only: true
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/openapi.json:
    get:
      operationId: get_openapi
      summary: This document
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/status:
    get:
      operationId: get_status
      summary: The version, who is signed in, and what holds actions
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/search:
    get:
      operationId: get_search
      summary: Search the catalog; any text is a query
      x-commands: [search]
      parameters:
        - {name: "text", in: query, schema: {type: string}}
        - {name: "limit", in: query, schema: {type: integer}}
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/hurry"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/SearchReply"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/about:
    get:
      operationId: get_about
      summary: All that the catalog knows of an entity
      x-commands: [about]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/hurry"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/About"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/explore:
    get:
      operationId: get_exploration
      summary: A few steps around a node, with hubs folded
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/column"
        - {name: "depth", in: query, schema: {type: integer}}
        - {name: "open", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/at"
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/streams:
    get:
      operationId: get_streams
      summary: Each stream's lost, duplicated and delayed messages, by stage
      x-commands: [streams]
      parameters:
        - {name: "name", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/now"
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/StreamList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/trace:
    get:
      operationId: get_trace
      summary: One message's way, in each stream that has it
      x-commands: [trace]
      parameters:
        - {name: "id", in: query, required: true, schema: {type: string}}
        - {name: "stream", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/now"
      responses:
        "200": {$ref: "#/components/responses/TraceList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/health:
    get:
      operationId: get_chain_health
      summary: Incidents, the latest measurements, and each service's availability
      x-commands: [health]
      parameters:
        - $ref: "#/components/parameters/now"
      responses:
        "200": {$ref: "#/components/responses/Health"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs:
    get:
      operationId: get_runs
      summary: A task's runs of 90 days, the latest first
      x-commands: [runs]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/now"
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/RunList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/history:
    get:
      operationId: get_history
      summary: What people wrote of an entity, the latest first
      x-commands: [history]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/column"
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/EditList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/related:
    get:
      operationId: get_related
      summary: Duplicates, joinable columns and recommended tables
      x-commands: [related]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/namespace"
      responses:
        "200": {$ref: "#/components/responses/Related"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/clusters:
    get:
      operationId: get_clusters
      summary: Datasets that have dated or numbered copies
      x-commands: [clusters]
      parameters:
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/ClusterList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/personal:
    get:
      operationId: get_personal
      summary: Columns that hold personal data, or seem to
      x-commands: [personal]
      parameters:
        - {name: "name", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/PersonalColumnList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/types:
    get:
      operationId: get_types
      summary: The declared types
      x-commands: [types]
      parameters:
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/TypeList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/changes:
    get:
      operationId: get_changes
      summary: The entities that have changed since a cursor
      x-commands: [changes]
      parameters:
        - {name: "after", in: query, schema: {type: string}}
        - {name: "limit", in: query, schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/Changes"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/visits:
    get:
      operationId: get_visits
      summary: What a user opened last
      parameters:
        - $ref: "#/components/parameters/by"
        - $ref: "#/components/parameters/page_size"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {$ref: "#/components/responses/SummaryList"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: post_visit
      summary: Note that a user opened an entity
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/describe:
    post:
      operationId: post_description
      summary: Write a description, given as text or as the body
      x-commands: [describe]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/column"
        - {name: "text", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/owner:
    post:
      operationId: post_owner
      summary: Name an owner
      x-commands: [owner]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - {name: "owner", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tag:
    post:
      operationId: post_tag
      summary: Add or remove a tag
      x-commands: [tag]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - {name: "tag", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/column"
        - $ref: "#/components/parameters/remove"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/favourite:
    post:
      operationId: post_favourite
      summary: Add or remove a favourite
      x-commands: [favourite]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/remove"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/glossary/define:
    post:
      operationId: define_term
      summary: Add a term, or change it
      x-commands: [glossary define]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - {name: "text", in: query, schema: {type: string}}
        - {name: "synonyms", in: query, schema: {type: string}}
        - {name: "broader", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/glossary/link:
    post:
      operationId: link_term
      summary: Link an entity or a column to a term
      x-commands: [glossary link]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - {name: "term", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/column"
        - $ref: "#/components/parameters/remove"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/collection/define:
    post:
      operationId: define_collection
      summary: Add a collection, or describe it
      x-commands: [collection define]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - {name: "text", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/collection/add:
    post:
      operationId: add_to_collection
      summary: Put an entity into a collection
      x-commands: [collection add]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - {name: "collection", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/remove"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/ask:
    post:
      operationId: post_question
      summary: Ask a question; with an id, rewrite or withdraw it
      x-commands: [ask]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - {name: "text", in: query, schema: {type: string}}
        - {name: "id", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/remove"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/answer:
    post:
      operationId: post_answer
      summary: Answer one
      x-commands: [answer]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - {name: "question", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/namespace"
        - {name: "text", in: query, schema: {type: string}}
        - {name: "id", in: query, schema: {type: string}}
        - $ref: "#/components/parameters/remove"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Key"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sql-lineage:
    post:
      operationId: post_sql_lineage
      summary: What the SQL scripts in the body read and write
      x-commands: [sql-lineage]
      requestBody: {required: true, content: {application/x-ndjson: {}}}
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/profile:
    post:
      operationId: post_profile
      summary: Profile a table, or those that a glob matches
      x-commands: [profile]
      security: [{operator: []}]
      parameters:
        - {name: "name", in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/namespace"
        - {name: "sample_rows", in: query, schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/KeyList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/halt:
    post:
      operationId: post_halt
      summary: Turn the kill switch on
      x-commands: [halt]
      security: [{operator: []}]
      parameters:
        - {name: "reason", in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/resume:
    post:
      operationId: post_resume
      summary: Turn it off
      x-commands: [resume]
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/check:
    get:
      operationId: get_check
      summary: Validate the configuration as its files now stand
      x-commands: [check]
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sign-out:
    post:
      operationId: post_sign_out
      summary: Revoke the request's token; on the socket, all of a user's
      x-commands: [ui revoke]
      parameters:
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sign-in:
    post:
      operationId: post_sign_in
      summary: Issue a token, with a link to the web UI
      x-commands: [ui]
      x-socket-only: true
      parameters:
        - {name: "role", in: query, schema: {enum: [reader, operator]}}
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/by"
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tokens:
    get:
      operationId: get_tokens
      summary: The valid tokens, without their secrets
      x-commands: [tokens]
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tokens/create:
    post:
      operationId: create_token
      summary: Issue a token
      x-commands: [tokens create]
      x-socket-only: true
      parameters:
        - {name: "user", in: query, required: true, schema: {type: string}}
        - {name: "role", in: query, required: true, schema: {enum: [reader, agent, operator]}}
        - $ref: "#/components/parameters/until"
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tokens/revoke:
    post:
      operationId: revoke_tokens
      summary: Revoke all of a user's tokens
      x-commands: [tokens revoke]
      security: [{operator: []}]
      parameters:
        - {name: "user", in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/audit:
    get:
      operationId: get_audit
      summary: Who changed what, the latest first
      x-commands: [audit]
      security: [{operator: []}]
      parameters:
        - {name: "since", in: query, schema: {type: string}}
        - {name: "limit", in: query, schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/ObjectList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/scan:
    post:
      operationId: post_scan
      summary: One pass of an agent, whose options are further parameters
      x-commands: [scan]
      x-socket-only: true
      parameters:
        - {name: "kind", in: query, required: true, schema: {type: string}}
        - {name: "target", in: query, required: true, schema: {type: string}}
        - {name: "full", in: query, schema: {type: boolean}}
      responses:
        "200": {$ref: "#/components/responses/Object"}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    operator: {type: http, scheme: bearer, description: "From `steward tokens create`"}
  parameters:
    type: {name: type, in: query, schema: {type: string}, description: "Narrows what the name means"}
    namespace: {name: namespace, in: query, schema: {type: string}, description: "Narrows what the name means"}
    at: {name: at, in: query, schema: {type: string}, description: "The graph as it was at this RFC 3339 time"}
    now: {name: now, in: query, schema: {type: string}, description: "Judge as of this RFC 3339 time"}
    by: {name: by, in: query, schema: {type: string}, description: "Who asks; a token's user overrides it"}
    column: {name: column, in: query, schema: {type: string}, description: "One column of the table"}
    hurry: {name: hurry, in: query, schema: {type: boolean}, description: "Do not wait for an index that lags"}
    remove: {name: remove, in: query, schema: {type: boolean}, description: "Take it away"}
    until: {name: until, in: query, schema: {type: string}, description: "A date, or a length such as 30d"}
    page_size: {name: page_size, in: query, schema: {type: integer}, description: "Answer with one page of up to 10000 items"}
    offset: {name: offset, in: query, schema: {type: integer}, description: "Pass over this many items"}
  responses:
    Error:
      description: 400 for wrong usage, 403, 404, 422 if the work failed, and 503 if it may work later
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    About:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/About"}}}
    AgentList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Agent"}}}}
    Any:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Any"}}}
    Changes:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Changes"}}}
    ClusterList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Cluster"}}}}
    EditList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Edit"}}}}
    Entity:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Entity"}}}
    EntityList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Entity"}}}}
    Explanation:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Explanation"}}}
    Finding:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Finding"}}}
    FindingList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Finding"}}}}
    GradeList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Grade"}}}}
    Graph:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Graph"}}}
    Health:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}
    Key:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Key"}}}
    KeyList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Key"}}}}
    Lines:
      description: Done
      content: {application/x-ndjson: {}}
    Night:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Night"}}}
    NightList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Night"}}}}
    Object:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Object"}}}
    ObjectList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Object"}}}}
    Outlook:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Outlook"}}}
    PersonalColumnList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/PersonalColumn"}}}}
    Receipt:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
    Related:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Related"}}}
    RunList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Run"}}}}
    SearchReply:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/SearchReply"}}}
    Status:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
    StepList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Step"}}}}
    Stream:
      description: Done
      content: {application/octet-stream: {}}
    StreamList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Stream"}}}}
    SummaryList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Summary"}}}}
    TestRun:
      description: Done
      content: {application/json: {schema: {$ref: "#/components/schemas/TestRun"}}}
    Text:
      description: Done
      content: {text/plain: {}}
    TraceList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Trace"}}}}
    TypeList:
      description: Done
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Type"}}}}
  schemas:
    Any: {description: As the command prints it with --json}
    Object: {type: object}
    Error:
      type: object
      properties:
        error: {type: string}
    Key:
      type: object
      required: [type, namespace, name]
      properties:
        type: {type: string}
        namespace: {type: string}
        name: {type: string}
    Summary:
      type: object
      allOf: [{$ref: "#/components/schemas/Key"}]
      required: [description, owners, tags]
      properties:
        subtype: {type: string}
        description: {type: string}
        owners: {type: array, items: {type: string}}
        tags: {type: array, items: {type: string}}
    Entity:
      type: object
      allOf: [{$ref: "#/components/schemas/Key"}]
      required: [attrs]
      properties:
        attrs: {type: object}
        aliases: {type: array, items: {type: object}}
        inputs: {type: array, items: {type: object}}
        outputs: {type: array, items: {type: object}}
        depends_on: {type: array, items: {type: object}}
    Receipt:
      type: object
      required: [accepted, rejected]
      properties:
        accepted: {type: integer}
        rejected: {type: integer}
        errors: {type: array, items: {type: object}}
    Graph:
      type: object
      required: [nodes, edges, truncated]
      properties:
        nodes: {type: array, items: {$ref: "#/components/schemas/Key"}}
        edges: {type: array, items: {type: object}}
        truncated: {type: boolean}
    Status:
      type: object
      required: [version, user, halted, doubt]
      properties:
        version: {type: string}
        user: {type: [string, "null"]}
        halted: {type: boolean}
        doubt: {type: string}
    Finding:
      type: object
      required: [id, kind, subject, type, namespace, summary, remedy, status, evidence, cost]
      properties:
        id: {type: string}
        kind: {type: string}
        subject: {type: string}
        type: {type: string}
        namespace: {type: string}
        summary: {type: string}
        remedy: {type: string}
        status: {type: string}
        owner: {type: string}
        evidence: {type: object}
        cost: {type: object}
    Explanation:
      type: object
      allOf: [{$ref: "#/components/schemas/Key"}]
      required: [grade, grade_reason, findings]
      properties:
        grade: {type: string}
        grade_reason: {type: string}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        lifecycle: {type: object}
        runs: {type: object}
    Grade:
      type: object
      required: [task, namespace, score, grade, reason, path]
      properties:
        task: {type: string}
        namespace: {type: string}
        score: {type: number}
        grade: {type: string}
        reason: {type: string}
        path: {type: array, items: {$ref: "#/components/schemas/Key"}}
    Step:
      type: object
      required: [id, action, subject, type, namespace, state, policy, summary, approved, undoable, evidence, predicted, measured]
      properties:
        id: {type: string}
        action: {type: string}
        subject: {type: string}
        type: {type: string}
        namespace: {type: string}
        state: {type: string}
        policy: {type: string}
        summary: {type: string}
        reason: {type: string}
        approved: {type: boolean}
        undoable: {type: boolean}
        evidence: {type: object}
        predicted: {type: object}
        measured: {type: object}
        details: {type: array, items: {type: string}}
    Agent:
      type: object
      required: [name, kind, target, passed, succeeded, problem]
      properties:
        name: {type: string}
        kind: {type: string}
        target: {type: string}
        passed: {type: string}
        succeeded: {type: [string, "null"]}
        problem: {type: [string, "null"]}
    Night:
      type: object
      required: [batch, start, task_count, running, failed, marks]
      properties:
        batch: {type: string}
        start: {type: string}
        task_count: {type: integer}
        running: {type: integer}
        failed: {type: integer}
        marks: {type: object}
        curve: {type: array, items: {type: number}}
        goals: {type: array, items: {$ref: "#/components/schemas/Goal"}}
    Goal:
      type: object
      allOf: [{$ref: "#/components/schemas/Key"}]
      required: [grade, ready, deadline]
      properties:
        grade: {type: string}
        ready: {type: [number, "null"]}
        deadline: {type: [number, "null"]}
    Outlook:
      type: object
      required: [marks, intervals, curve, deadlines, pools]
      properties:
        marks: {type: object}
        intervals: {type: object}
        curve: {type: array, items: {type: number}}
        deadlines: {type: array, items: {type: object}}
        pools: {type: array, items: {type: object}}
        timeline: {type: object}
    TestRun:
      type: object
      required: [baseline, scenarios]
      properties:
        baseline: {$ref: "#/components/schemas/Outlook"}
        scenarios: {type: array, items: {$ref: "#/components/schemas/Outlook"}}
    Faults:
      type: object
      required: [name, lost, duplicated, delayed, samples, latency]
      properties:
        name: {type: string}
        lost: {type: integer}
        duplicated: {type: integer}
        delayed: {type: integer}
        samples: {type: object}
        latency: {type: [object, "null"]}
    Stream:
      type: object
      allOf: [{$ref: "#/components/schemas/Faults"}]
      required: [namespace, since, messages, in_flight, declared, unknown_stages, stages]
      properties:
        namespace: {type: string}
        since: {type: string}
        messages: {type: integer}
        in_flight: {type: integer}
        declared: {type: boolean}
        unknown_stages: {type: object}
        stages: {type: array, items: {$ref: "#/components/schemas/Faults"}}
    Trace:
      type: object
      required: [id, stream, namespace, verdicts, hops, missing]
      properties:
        id: {type: string}
        stream: {type: string}
        namespace: {type: string}
        verdicts: {type: array, items: {type: string}}
        hops: {type: array, items: {type: object}}
        missing: {type: array, items: {type: string}}
    Probe:
      type: object
      allOf: [{$ref: "#/components/schemas/Key"}]
      required: [kind, measured, state, summary, figures]
      properties:
        kind: {type: string}
        measured: {type: string}
        state: {type: string}
        summary: {type: string}
        figures: {type: object}
    Health:
      type: object
      required: [incidents, probes, services]
      properties:
        incidents: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        probes: {type: array, items: {$ref: "#/components/schemas/Probe"}}
        services: {type: array, items: {$ref: "#/components/schemas/Key"}}
    Run:
      type: object
      required: [began, seconds, state, batch]
      properties:
        began: {type: string}
        seconds: {type: [number, "null"]}
        state: {type: string}
        batch: {type: string}
    Hit:
      type: object
      allOf: [{$ref: "#/components/schemas/Summary"}]
      required: [score, columns]
      properties:
        score: {type: number}
        columns: {type: array, items: {type: string}}
        copies: {type: integer}
    SearchReply:
      type: object
      required: [results, total, more, partial, corrected, indexing, words, facets]
      properties:
        results: {type: array, items: {$ref: "#/components/schemas/Hit"}}
        total: {type: integer}
        more: {type: boolean}
        partial: {type: boolean}
        corrected: {type: boolean}
        indexing: {type: boolean}
        words: {type: array, items: {type: string}}
        facets: {type: object}
    Column:
      type: object
      required: [name, type, description]
      properties:
        name: {type: string}
        type: {type: string}
        description: {type: string}
        tags: {type: array, items: {type: string}}
        terms: {type: array, items: {type: string}}
        personal: {type: object}
        profile: {type: object}
    Post:
      type: object
      required: [id, text, by, time]
      properties:
        id: {type: string}
        text: {type: string}
        by: {type: string}
        time: {type: string}
        answers: {type: array, items: {type: object}}
    About:
      type: object
      allOf: [{$ref: "#/components/schemas/Summary"}]
      required: [terms, collections, favourite, aliases, attrs, columns, questions, relations, upstream, downstream, days]
      properties:
        terms: {type: array, items: {type: string}}
        collections: {type: array, items: {type: string}}
        favourite: {type: boolean}
        aliases: {type: array, items: {$ref: "#/components/schemas/Key"}}
        attrs: {type: object}
        columns: {type: array, items: {$ref: "#/components/schemas/Column"}}
        profile: {type: object}
        questions: {type: array, items: {$ref: "#/components/schemas/Post"}}
        relations: {type: array, items: {$ref: "#/components/schemas/Key"}}
        cluster: {type: object}
        upstream: {type: object}
        downstream: {type: object}
        days: {type: array, items: {type: object}}
    Edit:
      type: object
      required: [time, by, attribute, value]
      properties:
        time: {type: string}
        by: {type: string}
        attribute: {type: string}
        value: {$ref: "#/components/schemas/Any"}
    Join:
      type: object
      allOf: [{$ref: "#/components/schemas/Key"}]
      required: [own_column, column, overlap]
      properties:
        own_column: {type: string}
        column: {type: string}
        overlap: {type: number}
    Related:
      type: object
      required: [duplicates, joins, recommended]
      properties:
        duplicates: {type: array, items: {$ref: "#/components/schemas/Key"}}
        joins: {type: array, items: {$ref: "#/components/schemas/Join"}}
        recommended: {type: array, items: {$ref: "#/components/schemas/Summary"}}
    Cluster:
      type: object
      required: [pattern, namespace, count, members]
      properties:
        pattern: {type: string}
        namespace: {type: string}
        count: {type: integer}
        members: {type: array, items: {type: string}}
    PersonalColumn:
      type: object
      allOf: [{$ref: "#/components/schemas/Key"}]
      required: [column, kind, evidence]
      properties:
        column: {type: string}
        kind: {type: string}
        evidence: {type: string}
        source: {$ref: "#/components/schemas/Key"}
    Type:
      type: object
      required: [name, package, description, extends, abstract, open, attributes]
      properties:
        name: {type: string}
        package: {type: string}
        description: {type: string}
        extends: {type: array, items: {type: string}}
        abstract: {type: boolean}
        open: {type: boolean}
        attributes: {type: object}
    Change:
      type: object
      allOf: [{$ref: "#/components/schemas/Key"}]
      required: [cursor, time, op]
      properties:
        cursor: {type: string}
        time: {type: string}
        op: {type: string}
        attrs: {type: object}
    Changes:
      type: object
      required: [changes, cursor, more, restarted]
      properties:
        changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
        cursor: {type: string}
        more: {type: boolean}
        restarted: {type: boolean}
