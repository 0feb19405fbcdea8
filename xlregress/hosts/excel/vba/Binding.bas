Attribute VB_Name = "Binding"
Option Explicit
Option Private Module

' Connects a workbook's formulas to this add-in, or replaces them with values in a copy.

Private waiting As Collection

' Only links and names are looked at, so other workbooks open as fast as ever and start no Python.
Public Sub BindSoon(ByVal book As Workbook)
    On Error GoTo leave
    If Not NeedsBinding(book) Then Exit Sub
    If waiting Is Nothing Then Set waiting = New Collection
    waiting.Add book
    ' Excel refuses many changes while it is still opening a workbook.
    Application.OnTime Now, "'" & ThisWorkbook.Name & "'!XlregressBind"
leave:
End Sub

Public Sub XlregressBind()
    Perform "bind", ""
End Sub

Public Sub BindWaiting()
    Dim books As Collection, book As Variant, wasSaved As Boolean, unused As String

    Set books = waiting
    Set waiting = Nothing
    If books Is Nothing Then Exit Sub
    For Each book In books
        If IsOpen(book) Then
            wasSaved = book.Saved
            If AddInLinks(book).Count > 0 Then Relink book Else Repair book, unused
            book.Saved = wasSaved
        End If
    Next book
End Sub

Private Function IsOpen(ByVal book As Object) As Boolean
    On Error Resume Next
    IsOpen = (book.Name <> "")
End Function

' It links to another computer's add-in, or is a template whose formulas link to none yet.
Private Function NeedsBinding(ByVal book As Workbook) As Boolean
    Dim links As Collection, link As Variant

    Set links = AddInLinks(book)
    For Each link In links
        If IsStale(link) Then NeedsBinding = True
    Next link
    If links.Count = 0 Then NeedsBinding = HasName(book, "y_data") And HasName(book, "more_options")
End Function

Private Function HasName(ByVal book As Workbook, ByVal label As String) As Boolean
    On Error Resume Next
    HasName = (book.Names(label).Name <> "")
End Function

Public Function AddInLinks(ByVal book As Workbook) As Collection
    Dim found As Collection, links As Variant, link As Variant

    Set found = New Collection
    links = book.LinkSources(xlExcelLinks)
    If IsArray(links) Then
        For Each link In links
            If "\" & LCase$(link) Like "*[\/]xlregress.xlam" Then found.Add link
        Next link
    End If
    Set AddInLinks = found
End Function

Private Function IsStale(ByVal link As String) As Boolean
    IsStale = (StrComp(link, ThisWorkbook.FullName, vbTextCompare) <> 0)
End Function

Private Sub Relink(ByVal book As Workbook)
    Dim link As Variant

    BeQuiet
    For Each link In AddInLinks(book)
        If IsStale(link) Then book.ChangeLink link, ThisWorkbook.FullName, xlLinkTypeExcelLinks
    Next link
End Sub

' Entering a formula again is what binds it.
Public Sub Repair(ByVal book As Workbook, message As String)
    Dim sheet As Worksheet, entry As Variant, count As Long, skipped As String

    BeQuiet
    HoldCalculation
    For Each sheet In book.Worksheets
        If sheet.ProtectContents Then
            skipped = " Protected sheets were left as they are."
        Else
            For Each entry In OurFormulas(sheet)
                EnterFormula sheet.Range(entry(0)), entry(1), entry(2)
                count = count + 1
            Next entry
        End If
    Next sheet
    If skipped = "" Then Relink book ' names may call the functions too
    ResumeCalculation
    message = "Formulas connected to this add-in: " & count & "." & skipped
End Sub

Public Sub FreezeCopy(ByVal book As Workbook, message As String)
    Dim sheet As Worksheet, found As Collection, entry As Variant, plan As Variant
    Dim frozen As Workbook, number As Long, description As String

    Set found = New Collection
    For Each sheet In book.Worksheets
        For Each entry In OurFormulas(sheet)
            If sheet.ProtectContents Then Err.Raise PLAIN_FAILURE, "xlregress", _
                "Unprotect the sheet """ & sheet.Name & """ first."
            found.Add ResultOf(sheet.Range(entry(0)))
        Next entry
    Next sheet
    If found.Count = 0 Then
        message = "This workbook has no xlregress formulas, so it can be sent as it is."
        Exit Sub
    End If
    plan = Ask(Array("copy_path", book.Name))
    BeQuiet
    HoldCalculation
    book.SaveCopyAs plan(0, 1)
    OpenPlan plan, frozen
    On Error GoTo failed
    For Each entry In found
        frozen.Worksheets(entry.Worksheet.Name).Range(entry.Address).Value2 = Literal(entry.Value2)
    Next entry
    DropOurNames frozen
    Exit Sub

failed:
    number = Err.Number
    description = Err.Description
    frozen.Close SaveChanges:=False
    Err.Raise number, "xlregress", description
End Sub

Private Function ResultOf(ByVal target As Object) As Range
    Set ResultOf = target
    If target.Count > 1 Or Not CanSpill(target) Then Exit Function
    If target.HasSpill Then Set ResultOf = target.SpillingToRange
End Function

' An apostrophe keeps Excel from reading a text such as "=A1" or "1/2" as something else.
Private Function Literal(ByVal values As Variant) As Variant
    Dim i As Long, j As Long

    If IsArray(values) Then
        For j = LBound(values, 2) To UBound(values, 2)
            For i = LBound(values, 1) To UBound(values, 1)
                values(i, j) = Literal(values(i, j))
            Next i
        Next j
    ElseIf VarType(values) = vbString Then
        values = "'" & values
    End If
    Literal = values
End Function

Private Sub DropOurNames(ByVal book As Workbook)
    Dim i As Long

    For i = book.Names.Count To 1 Step -1
        If book.Names(i).Name Like "*!xlregress_formula_*" Then book.Names(i).Delete
    Next i
End Sub

' Each is Array(address, the formula as it should be, whether it is a Ctrl+Shift+Enter array).
Private Function OurFormulas(ByVal sheet As Worksheet) As Collection
    Dim found As Collection, ours As Collection, entry As Variant
    Dim texts() As Variant, answer As Variant, i As Long

    Set ours = New Collection
    Set OurFormulas = ours
    Set found = Candidates(sheet)
    If found.Count = 0 Then Exit Function
    ReDim texts(0 To found.Count - 1)
    For Each entry In found
        texts(i) = entry(1)
        i = i + 1
    Next entry
    answer = Ask(Array("repaired", texts))
    i = 0
    For Each entry In found
        If answer(i, 1) <> "" Then ours.Add Array(entry(0), answer(i, 1), entry(2))
        i = i + 1
    Next entry
End Function

' The formulas that may be ours. Range.Find would be quicker, but changes the Find dialog.
Private Function Candidates(ByVal sheet As Worksheet) As Collection
    Dim found As Collection, formulas As Range, area As Object, texts As Variant
    Dim i As Long, j As Long

    Set found = New Collection
    Set Candidates = found
    On Error Resume Next ' there may be none
    If sheet.ProtectContents Then
        Set formulas = sheet.UsedRange
    Else
        Set formulas = sheet.UsedRange.SpecialCells(xlCellTypeFormulas)
    End If
    On Error GoTo 0
    If formulas Is Nothing Then Exit Function
    For Each area In formulas.Areas
        If CanSpill(area) Then texts = area.Formula2 Else texts = area.Formula
        If IsArray(texts) Then
            For j = 1 To UBound(texts, 2)
                For i = 1 To UBound(texts, 1)
                    Consider area, i, j, texts(i, j), found
                Next i
            Next j
        Else
            Consider area, 1, 1, texts, found
        End If
    Next area
End Function

Private Sub Consider(ByVal area As Range, ByVal i As Long, ByVal j As Long, ByVal text As String, _
        ByVal found As Collection)
    Dim cell As Range, block As Range

    If InStr(1, text, "REG", vbTextCompare) = 0 Then Exit Sub
    Set cell = area.Cells(i, j)
    If Not cell.HasFormula Then Exit Sub
    If Not cell.HasArray Or ResultOf(cell).Count > 1 Then
        found.Add Array(cell.Address, text, False)
        Exit Sub
    End If
    Set block = cell.CurrentArray
    If block.Row = cell.Row And block.Column = cell.Column Then
        found.Add Array(block.Address, cell.Formula, True)
    End If
End Sub
