import { createContext, useContext } from "react";

export const ProjectContext = createContext("");

/** The root of the project on screen. Screens always have one; overlays get "" while none is open. */
export const useProject = () => useContext(ProjectContext);
