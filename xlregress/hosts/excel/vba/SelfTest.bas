Attribute VB_Name = "SelfTest"
Option Explicit
Option Private Module

' The checks are in commands/guides.py. Two need Excel's objects, and are made here.

Public Sub RunSelfTest()
    Dim plan As Variant, scratch As Workbook, last As Long, copied As Boolean, bound As Boolean

    plan = Ask(Array("self_test", Application.Version & ", build " & Application.Build & ", " & _
        XLWINGS_DLL))
    OpenPlan plan, scratch
    TryReport scratch, copied
    TryTemplate bound
    scratch.Activate
    TryFormulas scratch, plan
    last = UBound(plan, 1)
    CellsOf(scratch, plan, last - 1).Value2 = IIf(copied, "pass", "FAIL")
    CellsOf(scratch, plan, last).Value2 = IIf(bound, "pass", "FAIL")
    scratch.Worksheets(1).Activate
    scratch.Saved = True
End Sub

' One that Excel refuses must not keep the others from running.
Private Sub TryFormulas(ByVal scratch As Workbook, ByVal plan As Variant)
    Dim i As Long

    On Error Resume Next
    For i = 0 To UBound(plan, 1)
        If plan(i, 0) = "formula" Then
            EnterFormula CellsOf(scratch, plan, i), plan(i, 3), plan(i, 4) <> ""
        End If
    Next i
    scratch.Worksheets("Trials").Calculate
    scratch.Worksheets(1).Calculate
End Sub

Private Sub TryReport(ByVal scratch As Workbook, passed As Boolean)
    Dim example As Worksheet, picks As Variant, links As Variant, drawn As String, count As Long

    On Error GoTo leave
    Set example = scratch.Worksheets("Example")
    picks = Array(BlocksOf(example.Range("A1:A13")), BlocksOf(example.Range("B1:C13")))
    AddSheets scratch, Ask(Array("analyse", "regression", picks, _
        Array("linear", "95%", False, True, ""), SheetNames(scratch)))
    drawn = scratch.Worksheets("Report").ChartObjects(1).Chart.SeriesCollection(1).Formula
    links = scratch.LinkSources(xlExcelLinks)
    If IsArray(links) Then count = UBound(links) - LBound(links) + 1
    passed = (count = AddInLinks(scratch).Count And InStr(drawn, "!") > 0 And InStr(drawn, "[") = 0)
leave:
End Sub

' The cell named "ready" is TRUE only if a function of ours has given a number.
Private Sub TryTemplate(passed As Boolean)
    Dim opened As Workbook, ready As Range

    On Error Resume Next
    OpenTemplate "simple_regression", opened
    opened.Names("y_data").RefersToRange.Cells(2, 1).Value2 = 1
    Set ready = opened.Names("ready").RefersToRange
    ready.Worksheet.Calculate
    passed = (Err.Number = 0 And ready.Value2 = True)
    opened.Close SaveChanges:=False
End Sub
