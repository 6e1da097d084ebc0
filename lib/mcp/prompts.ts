export const INSTRUCTIONS =
  "cockpit is this repository's shared memory: tasks, decisions, threads, and claims backed by " +
  "recorded runs. Call cockpit_overview first; it ends with the next useful call. Take a task before working on it. " +
  "Run experiments and tests with cockpit_run, and state results with cockpit_claim. Report your edits with " +
  "cockpit_report. Ask a person with cockpit_decide. Finish with cockpit_land_the_plane.";

export const PROMPTS = [
  {
    name: "start_sprint",
    description: "Take the next ready task and see it through",
    steps: [
      "Call cockpit_overview, then cockpit_get_ready_tasks.",
      "Call cockpit_take_task, so that no other agent starts the same task.",
      "Implement and test it, keeping to the project's rules and ADRs.",
      "Tick it with cockpit_toggle_task, giving a passing run as evidence if you have one.",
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
