// What cockpit knows of Python's and popular libraries' names. Any other name may do anything.

function words(...lines: string[]): string[] {
  return lines.join(" ").split(" ");
}

function within(module: string, names: string): string[] {
  return words(names).map((name) => `${module}.${name}`);
}

const CONTAINERS = "Iterable Iterator Sequence Mapping MutableMapping Callable Generator Collection";

/** Types that take parameters in brackets. */
export const GENERIC_TYPES = new Set([
  ...words("list dict set frozenset tuple type"),
  ...within("typing", `Optional Union Literal List Dict Set FrozenSet Tuple Type ClassVar Final ${CONTAINERS}`),
  ...within("collections.abc", CONTAINERS),
  "numpy.typing.NDArray",
]);

/** Those that fail when given another number of parameters. */
export const PARAMETER_COUNTS: Record<string, number> = {
  ...Object.fromEntries(
    within("typing", "Optional List Set FrozenSet Type Iterable Iterator Sequence").map((name) => [name, 1]),
  ),
  ...Object.fromEntries(within("typing", "Dict Mapping MutableMapping Callable").map((name) => [name, 2])),
};

const EXCEPTIONS = words("Exception ValueError TypeError KeyError RuntimeError OSError Warning UserWarning");

/** Names that are sure to exist, if their module was imported. */
export const EXISTING_NAMES = new Set([
  ...GENERIC_TYPES,
  ...EXCEPTIONS,
  ...words("object int float complex bool str bytes bytearray range slice callable len print min max sum abs"),
  ...within("typing", "Any Hashable IO TextIO BinaryIO NoReturn"),
  ...words("pathlib.Path os.PathLike argparse.Namespace argparse.ArgumentParser math.inf"),
  ...words("numpy.ndarray numpy.float32 numpy.float64 numpy.inf numpy.nan pandas.DataFrame pandas.Series"),
  ...within("torch", "Tensor device dtype float32 nn.Module optim.Optimizer"),
]);

/** Decorators that only wrap what they are given. */
export const WRAPPING_DECORATORS = new Set([
  ...words("staticmethod classmethod property contextlib.contextmanager dataclasses.dataclass typing.final"),
  ...within("functools", "cache lru_cache cached_property"),
  ...within("torch", "no_grad inference_mode"),
]);

const TORCH_MODULE_METHODS = words(
  "forward apply train eval to to_empty type cpu cuda xpu ipu mtia float double half bfloat16 compile share_memory",
  "zero_grad requires_grad_ extra_repr add_module children modules parameters buffers state_dict load_state_dict",
  "named_children named_modules named_parameters named_buffers get_buffer get_parameter get_submodule set_submodule",
  "get_extra_state set_extra_state register_buffer register_module register_parameter register_backward_hook",
  "register_forward_hook register_forward_pre_hook register_full_backward_hook register_full_backward_pre_hook",
  "register_load_state_dict_post_hook register_load_state_dict_pre_hook register_state_dict_post_hook",
  "register_state_dict_pre_hook dump_patches call_super_init _version _apply _call_impl _compiled_call_impl _get_name",
  "_get_backward_hooks _get_backward_pre_hooks _load_from_state_dict _maybe_warn_non_full_backward_hook _named_members",
  "_register_load_state_dict_pre_hook _register_state_dict_hook _replicate_for_data_parallel _save_to_state_dict",
  "_slow_forward _wrapped_call_impl",
);

/** Bases that do nothing when they are subclassed, each with the methods of it that its library may call. */
export const PLAIN_BASES = new Map<string, string[]>([
  ["object", []],
  ["abc.ABC", []],
  ...EXCEPTIONS.map((name): [string, string[]] => [name, words("args with_traceback add_note")]),
  ["torch.nn.Module", TORCH_MODULE_METHODS],
  ["torch.utils.data.Dataset", []],
]);

/** Bases that do nothing when they are subclassed either, but have too many methods to list. */
export const OPEN_BASES = new Set([
  ...words("dict list set tuple str int float typing.NamedTuple typing.TypedDict typing.Protocol"),
  "enum.Enum",
]);

/** Calls that find classes and functions by the names in a data file. */
export const LOADS_BY_NAME =
  /pickle|^(joblib|dill|shelve|hydra|gin|jsonargparse|keras)\b|^(torch|numpy|yaml)\.(load|unsafe_load|full_load)|LightningCLI/;

/** A template may name any method of what it is given, and prints nothing for one that is missing. */
export const RENDERS_TEMPLATES =
  /^(jinja2|mako|django\.template)\b|\.(render_template|shortcuts\.render|Jinja2Templates)/;
