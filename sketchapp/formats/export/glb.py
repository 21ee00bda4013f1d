"""Binary glTF, whose standard asks for metres with y up. With no normals, viewers shade each face flat."""

from pathlib import Path

import trimesh

from sketchapp.cad.part import Part
from sketchapp.formats.atomic import write_bytes


def write_glb(part: Part, path: Path) -> None:
    vertices = part.mesh.with_y_up / 1000
    # The standard's default material is bare metal, which is black in a viewer with nothing to reflect.
    plastic = trimesh.visual.material.PBRMaterial(baseColorFactor=[150, 175, 235], metallicFactor=0.0)
    visual = trimesh.visual.TextureVisuals(material=plastic)
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.Trimesh(vertices, part.mesh.triangles, visual=visual, process=False), geom_name="part")
    write_bytes(path, trimesh.exchange.gltf.export_glb(scene, include_normals=False))
