"""3MF, which states its unit: millimetres, with z up and everything in the positive octant. Each body is an object."""

import zipfile
from pathlib import Path

import numpy as np

from sketchapp.cad.part import Part
from sketchapp.formats.atomic import atomic_path

MODEL = "3D/3dmodel.model"
CONTENT_TYPES = """<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>"""
RELATIONSHIPS = f"""<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/{MODEL}" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>"""


def write_3mf(part: Part, path: Path) -> None:
    meshes = part.on_bed
    least = np.min([mesh.vertices.min(axis=0) for mesh in meshes], axis=0)
    rows = ['<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">']
    rows += ['<metadata name="Application">Sketchapp</metadata>', "<resources>"]
    for number, mesh in enumerate(meshes, 1):
        rows += [f'<object id="{number}" type="model"><mesh>', "<vertices>"]
        rows += [f'<vertex x="{x:.9f}" y="{y:.9f}" z="{z:.9f}"/>' for x, y, z in mesh.vertices - least]
        rows += [
            "</vertices>",
            "<triangles>",
            *(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in mesh.triangles),
        ]
        rows += ["</triangles>", "</mesh></object>"]
    rows += [
        "</resources>",
        "<build>",
        *(f'<item objectid="{k + 1}"/>' for k in range(len(meshes))),
        "</build></model>",
    ]
    members = {"[Content_Types].xml": CONTENT_TYPES, "_rels/.rels": RELATIONSHIPS, MODEL: "\n".join(rows)}
    with atomic_path(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as package:
        for name, text in members.items():
            package.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n')
