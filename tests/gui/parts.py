"""Ordinary parts, made from an empty page."""

LEFT, FRONT, RIGHT, BACK, BELOW = (90, 350), (320, 420), (460, 340), (230, 270), (320, 530)
ELL = (110, 320), (110, 530), (320, 598), (320, 553), (155, 500), (155, 335)
KNOB = (200, 300), (200, 520), (270, 520), (270, 400), (380, 400), (380, 300)


def sketch_a_prism(maker, profile, grip, step):
    maker.key("B")
    maker.stroke(*profile, profile[0])
    maker.key("Q")
    maker.stroke(grip, (grip[0] + step[0], grip[1] + step[1]))


def type_lengths(maker, *rows):
    maker.key("K")
    for start, end, length in rows:
        maker.click_line(start, end)
        maker.enter(length)


def a_case(maker):
    sketch_a_prism(maker, (LEFT, FRONT, RIGHT, BACK), (275, 345), (0, 110))
    type_lengths(maker, (LEFT, FRONT, "90"), (FRONT, RIGHT, "62"), (FRONT, BELOW, "28"))
    maker.key("Shift+F")
    for x, y in ((0, 0), (90, 0), (90, 62), (0, 62)):
        maker.click_part((x, y, 10), on_page=True)
    maker.enter("3")
    maker.key("Y")
    maker.click_part((45, 31, 28))
    maker.enter("2")
    maker.key("Shift+O")
    maker.click_part((9, 55, 2))
    maker.enter("6\t4\t4.5\t4.5")
    maker.key("O")
    maker.click_part((6.5, 55.5, 6))
    maker.enter("M2.5 tap\t4")
    maker.key("Shift+P")
    maker.click_part((8.6, 53.4, 4))
    maker.enter("2\t58\t2\t49")
    maker.key("T")
    maker.stroke_part((12, 0, 8), (34, 0, 19))
    maker.enter("20\t10\t25\t12")
    maker.key("Q")
    maker.stroke_part((25, 0, 12), (25, 20, 12))
    maker.key("Shift+P")
    maker.click_part((25, 0, 12))
    maker.enter("2\t30\t1")
    maker.key("Shift+Y")
    maker.click_part((45, 60, 20))
    maker.enter("2\t3\t0.2")


def sketch_a_bracket(maker):
    sketch_a_prism(maker, ELL, (215, 542), (150, -75))


def size_it(maker):
    top, heel, toe, tip, _, crown = ELL
    type_lengths(
        maker, (heel, toe, "60"), (top, heel, "5 cm"), (toe, (470, 523), "45"), (tip, toe, "5"), (top, crown, "5")
    )


def strengthen_it(maker):
    maker.key("Shift+I")
    maker.click_part((5, 35, 5))
    maker.enter("4\t25")
    maker.key("Shift+F")
    maker.click_part((5, 8, 5))
    maker.enter("4")


def drill_it(maker):
    maker.key("O")
    maker.click_part((48, 10, 5))
    maker.enter("M4\t\t10\t9\tM4")
    maker.click_part((49, 35, 5))
    maker.enter("")


def a_bracket(maker):
    for step in (sketch_a_bracket, size_it, strengthen_it, drill_it):
        step(maker)


def a_knob(maker):
    maker.key("B")
    maker.stroke(*KNOB, KNOB[0])
    maker.key("Shift+Q")
    maker.click_line(*KNOB[:2])
    type_lengths(maker, (KNOB[5], KNOB[0], "15"), (*KNOB[:2], "20"), (*KNOB[1:3], "7"), (*KNOB[4:], "8"))
    maker.key("Shift+E")
    maker.click_part((8, 0, 20))
    maker.enter("1")
    maker.key("6")
    maker.key("O")
    maker.click_part((0, 0, 0))
    maker.enter("6\t14")


def a_phone_stand(maker):
    sketch_a_prism(maker, ELL, (215, 542), (150, -75))
    top, heel, toe, tip, _, crown = ELL
    type_lengths(
        maker, (heel, toe, "40"), (top, heel, "80"), (toe, (470, 523), "70"), (tip, toe, "12"), (top, crown, "6")
    )
    maker.key("T")
    maker.stroke_part((40, 0, 12), (32, 70, 12))
    maker.enter("5")
    maker.key("Q")
    maker.click_part((37.5, 35, 12))
    maker.enter("10")
    maker.key("5")
    maker.key("Shift+T")
    maker.stroke_part((16, 27, 12), (16, 41, 12))
    maker.enter("20\t8\t15\t35")
    maker.key("Q")
    maker.click_part((21, 35, 12))
    maker.enter("-12")
    maker.key("7")
    maker.key("Shift+F")
    for x, z in ((0, 80), (6, 80), (35, 22), (40, 22)):
        maker.click_part((x, 62, z))
    maker.enter("2")


def cut_its_slot(maker):
    maker.key("Shift+T")
    maker.stroke_part((5, 12, 40), (5, 33, 40))
    maker.enter("28\t6\t22.5\t9")
    maker.key("Q")
    maker.stroke_part((5, 22, 41), (-12, 22, 41))
