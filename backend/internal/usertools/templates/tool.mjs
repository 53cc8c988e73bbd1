import { Tool, toolFail, toolOkWith } from "@locailabs/agent-framework";

export default new Tool(
  /** @param {{ text: string }} input */
  async ({ text }) => {
    if (!text.trim()) return toolFail("the text is empty");
    return toolOkWith({ words: text.trim().split(/\s+/).length });
  },
  {
    type: "function",
    function: {
      name: "TOOL_NAME",
      // The model finds the tool by these words.
      description: "Count the words in a text.",
      parameters: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
    },
  },
);
