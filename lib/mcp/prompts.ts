export const INSTRUCTIONS =
  "cockpit is this repository's shared memory: tasks, decisions, threads, and claims backed by " +
  "recorded runs. Call cockpit_overview first, unless the session opened with it. For each task: cockpit_take_task, " +
  "do the work, cockpit_verify to run the checks, then cockpit_toggle_task. For a result that others will quote, use " +
  "cockpit_run and cockpit_claim. Ask a person with cockpit_decide. Leave unfinished work with cockpit_land_the_plane.";

export const PROMPTS = [
  {
    name: "start_sprint",
    description: "Take the next ready task and see it through",
    steps: [
      "Call cockpit_overview, then cockpit_get_ready_tasks.",
      "Call cockpit_take_task, so that no other agent starts the same task.",
      "Implement and test it, keeping to the project's rules and ADRs.",
      "Call cockpit_verify if the project lists checks, and tick the task with cockpit_toggle_task.",
      "Finish with cockpit_land_the_plane.",
    ],
  },
  {
    name: "handover_session",
    description: "Leave the board ready for the next agent",
    steps: [
      "Make sure that your changes are tested.",
      "Tick each finished task with cockpit_toggle_task.",
      "Call cockpit_land_the_plane with the files that you changed, how far you got, and what to do next.",
    ],
  },
];
