// What the form to unlock does not need. Most of its weight is that of menus and dialogs.

export { RestoreFlow } from "../features/backups/RestoreFlow";
export { Palette } from "../features/commands/Palette";
export { GuestBanner, VisitEnded } from "../features/guest/Leaving";
export { CreateFlow } from "../features/workspaces/CreateFlow";
export { DiscardDialog } from "../features/workspaces/DeleteDialogs";
export { Switcher } from "../features/workspaces/Switcher";
