"""STEP (AP214), with true surfaces, in millimetres with z up."""

import io
from pathlib import Path

from OCP.IFSelect import IFSelect_RetDone
from OCP.Message import Message, Message_Gravity
from OCP.StepBasic import StepBasic_Product
from OCP.STEPControl import STEPControl_AsIs, STEPControl_Writer
from OCP.TCollection import TCollection_HAsciiString

from sketchapp.cad.part import Part
from sketchapp.formats.atomic import write_bytes


def write_step(part: Part, path: Path) -> None:
    silence()
    writer, content = STEPControl_Writer(), io.BytesIO()
    if writer.Transfer(part.shape, STEPControl_AsIs) != IFSelect_RetDone:
        raise ValueError("the part could not be expressed in STEP")
    model = writer.Model()
    for number in range(1, model.NbEntities() + 1):
        if isinstance(product := model.Value(number), StepBasic_Product):
            product.SetId(TCollection_HAsciiString(_name(path)))
            product.SetName(TCollection_HAsciiString(_name(path)))
    # Through memory, since OpenCASCADE would not say why a file could not be written.
    if writer.WriteStream(content) != IFSelect_RetDone:
        raise ValueError("the part could not be expressed in STEP")
    write_bytes(path, content.getvalue())


def silence() -> None:
    """Stop OpenCASCADE from printing statistics to standard output."""
    for printer in Message.DefaultMessenger_s().Printers():
        printer.SetTraceLevel(Message_Gravity.Message_Fail)


def _name(path: Path) -> str:
    """What a CAD program will call the part. Only characters that STEP need not escape are kept."""
    return "".join(c if c.isascii() and (c.isalnum() or c in " -.") else "_" for c in path.stem[:60])
