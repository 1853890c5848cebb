import { serve } from "@turnwire/runtime/worker";
import handle from "./handler.js";

serve(handle);
