import { serve } from "@turnwire/runtime/worker";
import handle from "./handler.mjs";

serve(handle);
