"""The default predictor, which fuses all views, their depth and the cloud.

1. Marks. Each segmentation becomes strokes and corners, whose sizes are measured in the picture.
2. Depth. Each monocular map is scaled, then smoothly bent, to agree with the cloud. With no maps the cloud gives
   depth, and with no cloud triangulated corners scale the maps.
3. Corners are where rays from different views meet, at a depth that the maps allow. A ray is used once.
4. Edges are weighed in every view that should show them. The best claims its strokes, which then vouch for no other.
5. Lines. A leftover stroke leads to a new corner, which slides along its ray until the other views agree.
6. Fit. Corners move to suit their rays, strokes and the cloud's planes. Level edges, right angles, flat faces, equal
   heights and shared pitches become exact where the measurements support them.
7. Completion. An edge that must exist runs on until it meets the roof or a wall, unless the views refute it. Its
   confidence is 0.59.

With no usable views, the cloud is read as a scan.
"""
