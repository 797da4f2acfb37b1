"""A second device, simulated on the CPU, that is as strict as CUDA about where tensors are."""

from contextlib import contextmanager

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves
from torch.utils.weak import WeakIdKeyDictionary

DEVICE = torch.device("cpu", 1)
T = torch.Tensor
MAY_MIX = {T.copy_, T.view_as, T.expand_as, T.reshape_as, torch._has_compatible_shallow_copy_type}


class WrongDevice(Exception):
    pass


def memory(tensor):
    with torch._C.DisableTorchFunction():
        return tensor.untyped_storage() if tensor.layout == torch.strided else tensor


class SimulatedDevice(TorchFunctionMode):
    """Remembers which tensors are on `DEVICE`. A tensor that it has not seen is on the host."""

    def __init__(self):
        super().__init__()
        self.on_device = WeakIdKeyDictionary()
        self.unseen = False

    def holds(self, tensor):
        return self.on_device.get(memory(tensor), self.unseen)

    @contextmanager
    def trusting_autograd(self):
        """Autograd's own tensors never pass through Python, and are where their inputs are."""
        self.unseen = True
        try:
            yield
        finally:
            self.unseen = False

    def backward(self, loss):
        """`loss.backward()` would switch this mode off, and our backward passes go unchecked."""
        with self.trusting_autograd():
            torch.autograd.graph._engine_run_backward(
                (loss,), (torch.ones_like(loss),), False, False, (), True, True
            )

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if func == T.device.__get__:
            return DEVICE if self.holds(args[0]) else torch.device("cpu")
        if func == T.is_cpu.__get__:
            return not self.holds(args[0])
        if func == T.data.__set__:
            return func(*args)
        if func in (T.numpy, T.__array__) and self.holds(args[0]):
            raise WrongDevice("A tensor on the device cannot become an array.")
        tensors = [x for x in tree_leaves((args, kwargs)) if isinstance(x, T)]
        target = self.target(func, args, kwargs)
        if target is None:
            target = self.common_device(func, tensors)
        result = func(*args, **kwargs)
        if func in (T.to, T.cpu) and result is args[0] and target != self.holds(result):
            result = result.clone()
        for x in tree_leaves(tuple(result) if isinstance(result, tuple) else result):
            if isinstance(x, T) and not any(x is given for given in tensors):
                self.on_device[memory(x)] = target
        return result

    def target(self, func, args, kwargs):
        """Whether the call names the device, if it names one at all."""
        named = "cpu" if func is T.cpu else kwargs.get("device")
        if func is T.to and len(args) > 1 and not isinstance(args[1], torch.dtype | None):
            named = args[1]
        if isinstance(named, T):
            return self.holds(named)
        return None if named is None else torch.device(named) == DEVICE

    def common_device(self, func, tensors):
        if not tensors:
            return False
        if func in (T.__getitem__, T.__setitem__, T.index_put_) and self.holds(tensors[0]):
            return True  # an index may be on the host
        if func in MAY_MIX:
            return self.holds(tensors[0])
        places = {self.holds(x) for x in tensors if x.dim() or self.holds(x)}
        if len(places) > 1:
            raise WrongDevice(f"{getattr(func, '__name__', func)} got tensors on two devices.")
        return True in places
