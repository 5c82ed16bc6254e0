// The parts of Streamlit and of plotly.js that the scripts use.

/** Sends a request to Python, where `mount` in component.py receives it. */
type SendRequest = (name: "request", request: object) => void;

/** What Streamlit hands to a component's script on every run. */
interface StreamlitComponent<View> {
  parentElement: HTMLElement;
  data: View;
  setTriggerValue: SendRequest;
}

/** The fields of a figure that chart.js adapts to the page. It passes on the others unread. */
type PlotlyFigure = {
  data: { textfont?: { color?: string } }[];
  layout: { annotations?: { bgcolor?: string }[] };
  caption?: import("../generated/protocol.js").ChartCaption;
  /** The width and height below which its labels would collide. With less room, it scrolls. */
  least_size?: [number, number];
};

/** The events of a chart whose marks have a `Mark` as their `customdata`. */
interface PlotlyEvents<Mark> {
  plotly_treemapclick: { points: { id: string }[] };
  plotly_click: { points: { data: { type: string }; customdata: Mark }[] };
  plotly_clickannotation: { annotation: { name: string } };
}

/** An element gains `on` when Plotly first draws in it. */
interface PlotlyElement<Mark> extends HTMLElement {
  on?<Name extends keyof PlotlyEvents<Mark>>(
    name: Name,
    listener: (event: PlotlyEvents<Mark>[Name]) => unknown,
  ): void;
}

interface Window {
  Plotly: {
    react(element: HTMLElement, data: object[], layout: object, config: object): void;
    purge(element: HTMLElement): void;
    toImage(figure: object, options: object): Promise<string>;
  };
  /** Whether single_click.js has added its listeners. */
  hasSingleClick?: boolean;
}
