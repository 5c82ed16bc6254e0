// Written by `python -m tools.generate_protocol` from the Python source. Do not edit.
export type Action = SkimAction | CorrectionAction | DraftAction;
export type SkimAction =
  | ReadAction
  | StarAction
  | TypingAction
  | RemovalAction
  | UndoReadAction
  | UndoEditAction
  | FollowAction
  | StoryAction
  | UndoStoryAction
  | BranchAction;
export type ScopeQuery = ScopeParameters & {[column: `in.${string}`]: string};
export type CorrectionAction = BoundaryAction | WholeTextAction;
export type DraftAction = DraftTextAction | DraftSettingAction | DraftResetAction;
export type Stretches = [string, number][];
export type Destination = "segment" | "similar" | "rebuild" | "vocabulary" | "branches" | "move" | "export";
export type BarItem = BarLink | BarButton;
export type PlaceQuery = ScopeQuery & PlaceParameters;
export type GapKind = "" | "cut" | "missed" | "wrong" | "right";
export type HeadlineRow = Headline | HeadlineGap;
export type TreeRow = BranchRow | TreeGapRow;
export type WorkbenchWish = PickWish | FollowWish | WeighWish | CorpusWish;

export interface Protocol {
  AccuracyTable?: AccuracyTable;
  Action?: Action;
  ActionOnRows?: ActionOnRows;
  ActionOnText?: ActionOnText;
  ActionOutcome?: ActionOutcome;
  AnsweringView?: AnsweringView;
  ArticleParagraph?: ArticleParagraph;
  ArticleView?: ArticleView;
  BarButton?: BarButton;
  BarItem?: BarItem;
  BarLink?: BarLink;
  BoundaryAction?: BoundaryAction;
  BranchAction?: BranchAction;
  BranchRow?: BranchRow;
  ChartCaption?: ChartCaption;
  ChartFigures?: ChartFigures;
  ChartLegends?: ChartLegends;
  CompareControl?: CompareControl;
  CompareLink?: CompareLink;
  CompareListing?: CompareListing;
  ComparePiece?: ComparePiece;
  CompareRequest?: CompareRequest;
  CompareView?: CompareView;
  CompareWish?: CompareWish;
  ContextsView?: ContextsView;
  CorpusOption?: CorpusOption;
  CorpusWish?: CorpusWish;
  CorrectionAction?: CorrectionAction;
  CorrectionBasis?: CorrectionBasis;
  CueFamilyView?: CueFamilyView;
  CueRow?: CueRow;
  Destination?: Destination;
  DocumentParagraph?: DocumentParagraph;
  DraftAction?: DraftAction;
  DraftAddress?: DraftAddress;
  DraftItem?: DraftItem;
  DraftLine?: DraftLine;
  DraftRequest?: DraftRequest;
  DraftResetAction?: DraftResetAction;
  DraftSettingAction?: DraftSettingAction;
  DraftText?: DraftText;
  DraftTextAction?: DraftTextAction;
  DraftUnread?: DraftUnread;
  DraftView?: DraftView;
  Figure?: Figure;
  FilterChoices?: FilterChoices;
  FollowAction?: FollowAction;
  FollowWish?: FollowWish;
  FullDiagramView?: FullDiagramView;
  GapKind?: GapKind;
  Headline?: Headline;
  HeadlineGap?: HeadlineGap;
  HeadlineRow?: HeadlineRow;
  KeywordChip?: KeywordChip;
  LoneChartView?: LoneChartView;
  LostSession?: LostSession;
  MakeUpView?: MakeUpView;
  MemoryRequest?: MemoryRequest;
  MemoryView?: MemoryView;
  NeighbourRow?: NeighbourRow;
  NumberedRequest?: NumberedRequest;
  OpenedText?: OpenedText;
  OtherCuesRow?: OtherCuesRow;
  PageMemory?: PageMemory;
  ParallelLine?: ParallelLine;
  PasteView?: PasteView;
  PastedText?: PastedText;
  PathStep?: PathStep;
  PickWish?: PickWish;
  PlaceParameters?: PlaceParameters;
  PlaceQuery?: PlaceQuery;
  PlaceView?: PlaceView;
  PointView?: PointView;
  ReadAction?: ReadAction;
  ReasonRow?: ReasonRow;
  RemovalAction?: RemovalAction;
  ReportRequest?: ReportRequest;
  ReportView?: ReportView;
  RisingView?: RisingView;
  RuleView?: RuleView;
  ScopeParameters?: ScopeParameters;
  ScopeQuery?: ScopeQuery;
  SegmentedTextView?: SegmentedTextView;
  SentAction?: SentAction;
  SentenceGroup?: SentenceGroup;
  ShareBar?: ShareBar;
  ShownNotice?: ShownNotice;
  ShownPlace?: ShownPlace;
  ShownSelection?: ShownSelection;
  SkimAction?: SkimAction;
  SkimRequest?: SkimRequest;
  SkimScreen?: SkimScreen;
  SkimView?: SkimView;
  SkimWish?: SkimWish;
  SourceText?: SourceText;
  StarAction?: StarAction;
  StoryAction?: StoryAction;
  StoryChoices?: StoryChoices;
  StoryFacts?: StoryFacts;
  StoryView?: StoryView;
  Stretches?: Stretches;
  TimelineGap?: TimelineGap;
  TimelineRow?: TimelineRow;
  ToolButton?: ToolButton;
  TranslatedNotice?: TranslatedNotice;
  Translations?: Translations;
  TreeGapRow?: TreeGapRow;
  TreeRow?: TreeRow;
  TrendPeriod?: TrendPeriod;
  TrendView?: TrendView;
  TypingAction?: TypingAction;
  UndoEditAction?: UndoEditAction;
  UndoReadAction?: UndoReadAction;
  UndoStoryAction?: UndoStoryAction;
  VersionView?: VersionView;
  VisitorStamp?: VisitorStamp;
  WantedParts?: WantedParts;
  WeighWish?: WeighWish;
  WholeTextAction?: WholeTextAction;
  Wording?: Wording;
  WorkbenchRequest?: WorkbenchRequest;
  WorkbenchView?: WorkbenchView;
  WorkbenchWish?: WorkbenchWish;
  WorkbenchWishes?: WorkbenchWishes;
}
/**
 * How well the model's cuts match the answer. Each row begins with its name.
 */
export interface AccuracyTable {
  caption: string;
  columns: string[];
  rows: string[][];
}
/**
 * Marks articles and their rewrites as read or unread. The corpus had `n_rows` at the time.
 */
export interface ReadAction {
  corpus: string;
  rows: number[];
  kind: "read";
  value: boolean;
  n_rows: number;
}
/**
 * Stars an article, or takes its star away.
 */
export interface StarAction {
  corpus: string;
  rows: number[];
  kind: "star";
  value: boolean;
}
/**
 * Replaces the tags or the note that were `seen`. The title labels the text if it's refused.
 */
export interface TypingAction {
  corpus: string;
  rows: number[];
  kind: "tags" | "note";
  value: string;
  seen: string;
  title: string;
}
/**
 * Removes articles from the corpus, or restores them.
 */
export interface RemovalAction {
  corpus: string;
  rows: number[];
  kind: "remove" | "restore";
}
/**
 * Puts back the read marks that an action on a branch has changed.
 */
export interface UndoReadAction {
  corpus: string;
  rows: number[];
  kind: "undo_read";
  value: boolean;
}
/**
 * Takes back an edit of the vocabulary, which is given as `Edit.to_json` writes it.
 */
export interface UndoEditAction {
  kind: "undo_edit";
  corpus: string;
  edit: {
    [k: string]: unknown;
  };
}
/**
 * Follows the story of an article, or stops.
 */
export interface FollowAction {
  corpus: string;
  rows: number[];
  kind: "follow";
  value: boolean;
}
/**
 * Joins the stories of two articles, or takes one article out of its story.
 */
export interface StoryAction {
  corpus: string;
  rows: number[];
  kind: "join" | "take_out";
}
/**
 * Takes back the `StoryAction` that was stored under this number.
 */
export interface UndoStoryAction {
  kind: "undo_story_edit";
  corpus: string;
  edit: number;
}
/**
 * Acts on a branch's selected articles, if they are still those that `digest` stands for.
 */
export interface BranchAction {
  corpus: string;
  scope: ScopeQuery;
  kept: number[];
  kind: "read_branch" | "unread_branch" | "remove_branch";
  node: number;
  digest: number;
}
/**
 * Sets or clears the boundary at an offset into the text.
 */
export interface BoundaryAction {
  source: SourceText;
  seen: number[];
  kind: "boundary";
  offset: number;
  value: boolean;
}
/**
 * A text travels whole, because it may have been pasted and exist nowhere else.
 */
export interface SourceText {
  id: string;
  title: string;
  text: string;
}
/**
 * Accepts all the boundaries that were seen, or discards the text's correction.
 */
export interface WholeTextAction {
  source: SourceText;
  seen: number[];
  kind: "accept" | "discard";
}
/**
 * The editor has typed in a part. `CorpusBriefings.change` explains the fields.
 */
export interface DraftTextAction {
  corpus: string;
  draft: string;
  kind: "draft_text";
  part: string;
  rows: number[];
  value: string;
  seen: string;
}
/**
 * The editor has set a part that is not text, or with None has taken a change back.
 */
export interface DraftSettingAction {
  corpus: string;
  draft: string;
  kind: "draft_setting";
  part: string;
  rows: number[];
  value: boolean | number | number[] | null;
}
/**
 * The editor has taken back every change.
 */
export interface DraftResetAction {
  corpus: string;
  draft: string;
  kind: "draft_reset";
}
/**
 * An action names its articles by their corpus's id and their rows.
 */
export interface ActionOnRows {
  corpus: string;
  rows: number[];
}
/**
 * A correction names its text, and the offsets of the boundaries that the user has seen.
 */
export interface ActionOnText {
  source: SourceText;
  seen: number[];
}
/**
 * What became of an action. It is stored unless there is a `refusal`.
 */
export interface ActionOutcome {
  refusal?: Translations;
  notice?: TranslatedNotice;
}
export interface Translations {
  [k: string]: string;
}
/**
 * A sentence about a stored action, and the action that would take it back.
 */
export interface TranslatedNotice {
  text: Translations;
  undo: SkimAction | null;
}
/**
 * A view gives back the number of the latest request, if there has been one.
 */
export interface AnsweringView {
  request: number | null;
}
/**
 * A semantic paragraph. Each sentence has a bit for each step of the slider that keeps it, and
 * the speaker whom a summary must name before it, if any.
 *
 * A text that is shown in one piece is one paragraph with no heading.
 */
export interface ArticleParagraph {
  heading: string;
  sentences: [Stretches, number, string][];
}
/**
 * The open article. Its short fields are `facts`, and its long ones are `appendices`.
 */
export interface ArticleView {
  title: Stretches;
  paragraphs: ArticleParagraph[];
  parallel: ParallelLine[];
  has_document: boolean;
  versions: string;
  date: string;
  url: string | null;
  facts: [string, string][];
  appendices: [string, string][];
  reasons: ReasonRow[];
}
/**
 * A line in parts, each with the heading of the paragraph that it opens, if it opens one.
 */
export interface ParallelLine {
  parts: [string, Stretches][];
  translation: string;
}
/**
 * Why an article took one step down the tree. `mark` is the highlight of the step's words.
 */
export interface ReasonRow {
  node: number;
  name: string;
  mark: number;
  words: string[];
  verdict: string;
  keywords: KeywordChip[];
}
/**
 * A keyword with a figure beside it, and perhaps a tooltip.
 */
export interface KeywordChip {
  term: string;
  value: string;
  help?: string;
}
/**
 * An item of the scope bar that opens a dialog or another page.
 */
export interface BarButton {
  kind: string;
  label: string;
  open: Destination;
}
/**
 * An item of the scope bar that drops a condition, or offers another place.
 */
export interface BarLink {
  kind: string;
  label: string;
  place: PlaceQuery;
}
/**
 * A branch in the tree pane. One that was found by its keywords says what it is `under`.
 */
export interface BranchRow {
  node: number;
  depth: number;
  name: string;
  more: string;
  loose: string;
  count: string;
  read: string;
  new: string;
  help: string;
  colour: string;
  opens: boolean;
  under?: string;
}
/**
 * A figure's `caption`, with which it fills the screen and is saved.
 */
export interface ChartCaption {
  title: string;
  lines: string[];
  csv: string;
  words: Wording;
}
export interface Wording {
  [k: string]: string;
}
/**
 * The two charts of a text. Their marks have a point's number as their `customdata`.
 */
export interface ChartFigures {
  scores: Figure;
  chains: Figure;
}
export interface Figure {
  [k: string]: unknown;
}
/**
 * Each chart's legend, as pairs of a CSS class and a label.
 */
export interface ChartLegends {
  scores: [string, string][];
  chains: [string, string][];
}
/**
 * Sets one parameter of the address. Without options, its value is typed.
 */
export interface CompareControl {
  name: string;
  label: string;
  value: string;
  options: [string, string][];
  resets: string[];
}
/**
 * A link to another comparison.
 */
export interface CompareLink {
  label: string;
  address: string;
  is_current: boolean;
}
/**
 * A table under the figure.
 */
export interface CompareListing {
  title: string;
  headings: string[];
  rows: ComparePiece[][][];
}
/**
 * A piece of a table's cell. `target` is a place in the view's `targets`.
 */
export interface ComparePiece {
  text: string;
  target: number | null;
  is_marked: boolean;
}
/**
 * A whole request.
 */
export interface CompareRequest {
  number: number;
  address?: string;
}
/**
 * All that the page shows. The figure's marks have a place in `targets` as `customdata`.
 */
export interface CompareView {
  request: number | null;
  address: string;
  words: Wording;
  corpus: CompareControl;
  conditions: CompareLink[];
  size: string;
  tabs: CompareLink[];
  controls: CompareControl[];
  title: string;
  lines: string[];
  warnings: string[];
  need: string;
  figure: Figure | null;
  listings: CompareListing[];
  targets: string[];
}
/**
 * The address of the comparison that the reader wants.
 */
export interface CompareWish {
  address?: string;
}
/**
 * A query's words in context. A line is a row, the text before, the word and the text after.
 */
export interface ContextsView {
  summary: string;
  lines: [number, string, string, string][];
}
/**
 * A corpus that the reader can switch to.
 */
export interface CorpusOption {
  id: string;
  name: string;
}
/**
 * Asks for the dialog that makes a corpus of the paragraphs.
 */
export interface CorpusWish {
  do: "corpus";
  text_id: string;
}
/**
 * What the browser needs to make a correction, with each point's offset into the text.
 */
export interface CorrectionBasis {
  source: SourceText;
  seen: number[];
  offsets: number[];
}
/**
 * The contributions of one family of cues. The base is the model's constant.
 */
export interface CueFamilyView {
  name: string;
  label: string;
  amount: number;
  is_base: boolean;
  is_open: boolean;
  cues: (CueRow | OtherCuesRow)[];
}
/**
 * One cue's contribution to a score, with the words that set it off.
 */
export interface CueRow {
  cue: string;
  label: string;
  words: string[];
  value: string;
  weight: number;
  amount: number;
}
/**
 * The sum of the contributions that are too small to list.
 */
export interface OtherCuesRow {
  label: string;
  words: string[];
  amount: number;
}
/**
 * A paragraph of the document that the open article was cut from.
 */
export interface DocumentParagraph {
  article: number;
  number: number;
  heading: string;
  text: string;
}
/**
 * An action names its corpus, and the key of its draft there.
 */
export interface DraftAddress {
  corpus: string;
  draft: string;
}
/**
 * A story or a pick. `BriefingItem` explains the fields.
 */
export interface DraftItem {
  row: number;
  link: string;
  heading: DraftText;
  headline: DraftText;
  is_starred: boolean;
  facts: string;
  lines: DraftLine[];
  note: string[];
  outdated: DraftText[];
}
/**
 * A text that the editor can reword, with the `part` and `rows` of an action that does so.
 */
export interface DraftText {
  part: string;
  rows: number[];
  text: string;
  is_edited: boolean;
}
/**
 * A sentence, with a link to its article in Skim.
 */
export interface DraftLine {
  part: string;
  rows: number[];
  text: string;
  is_edited: boolean;
  citation: string;
  link: string;
}
/**
 * Asks for the draft as it is now, or follows a link to Skim that has this query string.
 */
export interface DraftRequest {
  number: number;
  query?: string;
}
/**
 * The table of what went unread. Each row comes with a link to its branch.
 */
export interface DraftUnread {
  heading: string;
  summary: string;
  columns: string[];
  rows: [string, string[]][];
}
/**
 * The briefing as it will be exported, and the settings above it.
 */
export interface DraftView {
  request: number | null;
  corpus: string;
  draft: string;
  words: Wording;
  title: DraftText;
  covers: string;
  items: DraftItem[];
  unread: DraftUnread | null;
  dropped: [number, string][];
  length: string;
  lengths: [string, string][];
  pages: string;
  has_paths: boolean;
  is_changed: boolean;
  is_read_only: boolean;
}
/**
 * What the filter form offers. A column with few values comes with them and their counts.
 */
export interface FilterChoices {
  only: [string, string][];
  tags: string[];
  days: string;
  has_days: boolean;
  columns: [string, [string, number][], string][];
}
/**
 * Asks that the paragraphs follow the answer (true), the model (false) or the default.
 */
export interface FollowWish {
  do: "follow";
  text_id: string;
  answer: boolean | null;
}
/**
 * The diagram for the whole window. `effort` is the paper's Table 2, under `variance` only.
 */
export interface FullDiagramView {
  figure: Figure;
  effort: [string, string][];
}
/**
 * An article in the list, with its marks. For a story, it is the article that a click opens.
 */
export interface Headline {
  article: number;
  title: Stretches;
  lead: Stretches;
  date: string;
  is_read: boolean;
  is_new: boolean;
  is_starred: boolean;
  tags: string[];
  note: string;
  versions: string;
  story?: StoryFacts;
}
/**
 * What the list says of a story beside its headline. A lone report has no `size`.
 */
export interface StoryFacts {
  size: string;
  words: string[];
  followed: string;
  has_news: boolean;
}
/**
 * A row that stands for the headlines on other pages, and leads to the nearest of them.
 */
export interface HeadlineGap {
  article: number;
  gap: string;
}
/**
 * A chart that stands among Streamlit's widgets.
 */
export interface LoneChartView {
  figure: Figure;
}
/**
 * What the workbench tells a session that has replaced a lost one, so that it can carry on.
 */
export interface LostSession {
  memory: PageMemory | null;
  text_id: string;
  point: number | null;
}
/**
 * What the browser keeps of the page, for the session that follows a reload or a restart.
 */
export interface PageMemory {
  chosen: {
    [k: string]: unknown;
  };
  offered_sets: string[];
  opened: OpenedText[];
  weights: {
    [k: string]: {
      [k: string]: number[];
    };
  };
}
/**
 * A pasted or uploaded text, with the boundaries of each answer set that it came with.
 */
export interface OpenedText {
  id: string;
  title: string;
  text: string;
  answers: {
    [k: string]: number[];
  };
  author: string;
}
/**
 * A branch broken down by the values of one column, and the columns to choose from.
 */
export interface MakeUpView {
  column: string;
  columns: [string, string][];
  bars: ShareBar[];
}
/**
 * One value's share of a branch, with the filter that a click on it adds.
 */
export interface ShareBar {
  value: string;
  count: string;
  share: number;
  filter: ScopeQuery;
}
/**
 * Hands the memory back.
 */
export interface MemoryRequest {
  number: number;
  memory: PageMemory;
}
/**
 * What memory.js is sent. Until a session `is_restored`, it knows nothing of earlier ones.
 */
export interface MemoryView {
  memory: PageMemory;
  is_restored: boolean;
}
/**
 * A similar article, with the keywords that it shares.
 */
export interface NeighbourRow {
  article: number;
  title: string;
  date: string;
  score: string;
  shared: string[];
}
/**
 * A request has a random number, by which its answer and any repeat of it are recognised.
 */
export interface NumberedRequest {
  number: number;
}
/**
 * The box's wording, with the text that the page's findings are for.
 */
export interface PasteView {
  text: string;
  words: Wording;
}
/**
 * The text for which the reader wants similar articles.
 */
export interface PastedText {
  text: string;
}
/**
 * A node on the way from the root to the open branch.
 */
export interface PathStep {
  node: number;
  name: string;
}
/**
 * Asks for the contributions at a point.
 */
export interface PickWish {
  do: "pick";
  text_id: string;
  point: number;
}
/**
 * The parameters of Skim's URL that say where the reader is. Links give numbers as text.
 */
export interface PlaceParameters {
  corpus?: string;
  node?: number | string;
  article?: number | string | null;
}
/**
 * All that Skim shows of one place. See `WantedParts` for those that may be missing.
 */
export interface PlaceView {
  place: ShownPlace;
  scope: ScopeQuery;
  n_rows: number;
  digest: number;
  words: Wording;
  colour: string;
  path: PathStep[];
  bar: BarItem[];
  own_tree: ScopeQuery | null;
  filters: FilterChoices | null;
  rows: TreeRow[];
  rule: RuleView;
  size: string;
  orders: [string, string][];
  map: Figure;
  diagram: Figure;
  headlines: HeadlineRow[];
  article: ArticleView | null;
  story?: StoryView | null;
  story_choices?: StoryChoices | null;
  trend?: TrendView | null;
  full_diagram?: FullDiagramView | null;
  context?: ContextsView | null;
  versions?: VersionView[] | null;
  document?: DocumentParagraph[] | null;
  neighbours?: NeighbourRow[] | null;
}
/**
 * The open branch and article. There is no article if nothing is selected.
 */
export interface ShownPlace {
  corpus: string;
  node: number;
  article: number | null;
}
/**
 * A row that stands for the branches on other pages, and leads to the nearest of them.
 */
export interface TreeGapRow {
  node: number;
  depth: number;
  name: string;
  gap: true;
}
/**
 * A branch's membership test in a sentence, with any weighted keywords.
 */
export interface RuleView {
  summary: string;
  keywords: KeywordChip[];
}
/**
 * The story of the open article. A lone report has an empty timeline.
 */
export interface StoryView {
  heading: string;
  is_followed: boolean;
  timeline: (TimelineRow | TimelineGap)[];
}
/**
 * A report in a timeline. It opens in `node`, or without the scope if that is None.
 */
export interface TimelineRow {
  article: number;
  node: number | null;
  date: string;
  title: string;
  sentence: string;
  is_new: boolean;
  is_read: boolean;
  is_starred: boolean;
}
/**
 * A row that stands for the reports on other pages, and leads to the nearest of them.
 */
export interface TimelineGap {
  article: number;
  node: number | null;
  gap: string;
}
/**
 * Similar stories, each as a row and its headline, and the numbered edits of the open one.
 */
export interface StoryChoices {
  joins: [number, string][];
  edits: [number, string][];
}
/**
 * A branch over time. The figure's bars have a `TrendPeriod` as their `customdata`.
 */
export interface TrendView {
  figure: Figure | null;
  rising: RisingView;
  make_up: MakeUpView | null;
}
/**
 * The keywords that have become more frequent since some day.
 */
export interface RisingView {
  heading: string;
  words: KeywordChip[];
  since?: string | null;
}
/**
 * How another version differs from the open article. `text` is empty if that is the same.
 */
export interface VersionView {
  article: number;
  facts: string;
  title: Stretches;
  text: Stretches;
}
/**
 * The selected point's score, and what it is made of. `change` is what a click would do.
 */
export interface PointView {
  number: number;
  heading: string;
  before: string;
  after: string;
  score: number;
  standing: string;
  change: "add" | "accept" | "remove";
  families: CueFamilyView[];
}
/**
 * The reader has followed a link to Skim that has this query string.
 */
export interface ReportRequest {
  query: string;
}
/**
 * A page of HTML that an escaping template has made.
 */
export interface ReportView {
  html: string;
}
/**
 * The parameters of Skim's URL that say which articles are selected, and in what order.
 */
export interface ScopeParameters {
  q?: string;
  partial?: string;
  since?: string;
  until?: string;
  only?: string;
  tag?: string;
  own?: string;
  order?: string;
  exact?: string;
}
/**
 * One text under one model. `gaps` and `boundaries` have an item for each point.
 */
export interface SegmentedTextView {
  text_id: string;
  words: Wording;
  sentences: [string, boolean][];
  steps: number[];
  attributions: string[];
  paragraphs: SentenceGroup[];
  gaps: GapKind[];
  boundaries: boolean[];
  tools: ToolButton[];
  status: string;
  figures: AccuracyTable;
  legends: ChartLegends;
  charts: ChartFigures;
  point: PointView | null;
}
/**
 * A semantic paragraph, as the numbers of its sentences from `first` to before `stop`.
 */
export interface SentenceGroup {
  first: number;
  stop: number;
  heading: string;
  keywords: string[];
  key_sentence: number;
  speakers: string[];
  time: string;
}
/**
 * A button above the text. One that has `is_on` is a switch.
 */
export interface ToolButton {
  action: "accept" | "discard" | "follow_model" | "follow_answer";
  label: string;
  is_on?: boolean;
}
/**
 * An action with its id: the browser tab that made it, and its number among that tab's.
 */
export interface SentAction {
  sender: string;
  number: number;
  action: Action;
}
/**
 * A sentence about what has just happened, and the action that would take it back.
 */
export interface ShownNotice {
  text: string;
  undo: SkimAction | null;
}
/**
 * The selection on the screen. The `kept` rows stay in it whatever their marks become.
 */
export interface ShownSelection {
  corpus: string;
  scope: ScopeQuery;
  kept: number[];
}
/**
 * A whole request. It hands on the notice of any action that has just been stored.
 */
export interface SkimRequest {
  number: number;
  place?: PlaceQuery;
  open?: Destination;
  wanted: WantedParts;
  shown: ShownSelection;
  reading: ReadAction[];
  notice?: ShownNotice;
}
/**
 * The costly parts of the view that are in sight. Python leaves out the others.
 */
export interface WantedParts {
  find?: string;
  view?: "trend" | "context" | "full";
  column?: string;
  filters?: "1";
  versions?: "1";
  document?: "1";
  neighbours?: "1";
  story_choices?: "1";
}
/**
 * Every request says what is on the screen. `reading` has the read marks not yet stored.
 */
export interface SkimScreen {
  wanted: WantedParts;
  shown: ShownSelection;
  reading: ReadAction[];
}
/**
 * The whole view: a place, and what the session knows.
 */
export interface SkimView {
  place: ShownPlace;
  scope: ScopeQuery;
  n_rows: number;
  digest: number;
  words: Wording;
  colour: string;
  path: PathStep[];
  bar: BarItem[];
  own_tree: ScopeQuery | null;
  filters: FilterChoices | null;
  rows: TreeRow[];
  rule: RuleView;
  size: string;
  orders: [string, string][];
  map: Figure;
  diagram: Figure;
  headlines: HeadlineRow[];
  article: ArticleView | null;
  story?: StoryView | null;
  story_choices?: StoryChoices | null;
  trend?: TrendView | null;
  full_diagram?: FullDiagramView | null;
  context?: ContextsView | null;
  versions?: VersionView[] | null;
  document?: DocumentParagraph[] | null;
  neighbours?: NeighbourRow[] | null;
  request: number | null;
  wanted: WantedParts;
  is_read_only: boolean;
  corpora: CorpusOption[];
  notice: ShownNotice;
  kept: number[];
}
/**
 * The part of a request that says where the reader wants to go.
 */
export interface SkimWish {
  place?: PlaceQuery;
  open?: Destination;
}
/**
 * The first and the last day of a bar of the trend, to which a click on it narrows Skim.
 */
export interface TrendPeriod {
  since: string;
  until: string;
}
/**
 * `mount` adds the session's id to every view, so that a script notices a new session.
 */
export interface VisitorStamp {
  visitor: string;
}
/**
 * Asks to try another weight for a cue.
 */
export interface WeighWish {
  do: "weigh";
  text_id: string;
  cue: string;
  weight: number;
}
/**
 * A whole request.
 */
export interface WorkbenchRequest {
  number: number;
  wishes?: WorkbenchWish[];
  restore?: LostSession;
}
/**
 * The whole view.
 */
export interface WorkbenchView {
  text_id: string;
  words: Wording;
  sentences: [string, boolean][];
  steps: number[];
  attributions: string[];
  paragraphs: SentenceGroup[];
  gaps: GapKind[];
  boundaries: boolean[];
  tools: ToolButton[];
  status: string;
  figures: AccuracyTable;
  legends: ChartLegends;
  charts: ChartFigures;
  point: PointView | null;
  source: SourceText;
  seen: number[];
  offsets: number[];
  request: number | null;
  is_read_only: boolean;
}
/**
 * The part of a request that says what the user wants, oldest wish first.
 */
export interface WorkbenchWishes {
  wishes?: WorkbenchWish[];
  restore?: LostSession;
}
