// What the form to unlock does not need. Most of its weight is that of dialogs. The system's menus are built on
// the thread that shows the frame.

export { RestoreFlow } from "../features/backups/RestoreFlow";
export { Menus } from "../features/commands/Menus";
export { Palette } from "../features/commands/Palette";
export { GuestBanner, VisitEnded } from "../features/guest/Leaving";
export { CreateFlow } from "../features/workspaces/CreateFlow";
export { DiscardDialog } from "../features/workspaces/DeleteDialogs";
export { Switcher } from "../features/workspaces/Switcher";
