import { keepPreviousData, skipToken, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { readBoard, shareBoard } from "./board";
import { type ApiError, call, type Op, type OpInput, type OpOutput } from "./call";
import { queryClient } from "./refresh";
import type { Board, ProjectRef, QueryOp } from "./types.gen";

interface QueryOptions {
  /** Shows the last answer while one for a new input loads. */
  keepPrevious?: boolean;
  /** Forgets the answer when nothing shows it, for data that no event refreshes. */
  fresh?: boolean;
  /** Like fresh, but the answer lasts just long enough for the next screen to take it over. */
  handOver?: boolean;
}

const HAND_OVER_MS = 1000;

function read<O extends QueryOp>(op: O, input: OpInput<O>): Promise<OpOutput<O>> {
  return op === "board.get" ? (readBoard((input as ProjectRef).project) as Promise<OpOutput<O>>) : call(op, input);
}

queryClient.setQueryDefaults(["board.get"], {
  structuralSharing: (shown, next) => shareBoard(shown as Board | undefined, next as Board),
});

/** Reads a query and keeps it current by its topics, under the query key [op, input]. A null input waits. */
export function useOp<O extends QueryOp>(op: O, input: OpInput<O> | null, options: QueryOptions = {}) {
  return useQuery<OpOutput<O>, ApiError>({
    queryKey: [op, input],
    queryFn: input ? () => read(op, input) : skipToken,
    ...(options.keepPrevious && { placeholderData: keepPreviousData as never }),
    ...(options.fresh && { gcTime: 0 }),
    ...(options.handOver && { gcTime: HAND_OVER_MS }),
  });
}

/** Reads an operation ahead of its useOp, which is left to report a failure. */
export function prefetch<O extends QueryOp>(op: O, input: OpInput<O>): Promise<OpOutput<O> | undefined> {
  return queryClient.fetchQuery({ queryKey: [op, input], queryFn: () => read(op, input) }).catch(() => undefined);
}

const PAGE_SIZE = 100;

/** Reads a list that is paged newest first; cursor gives the "before" that follows an item. */
export function usePagedOp<O extends "runs.list" | "requests.history">(
  op: O,
  input: OpInput<O>,
  cursor: (last: OpOutput<O>[number]) => string | number,
) {
  const query = useInfiniteQuery({
    queryKey: [op, input, "paged"],
    queryFn: ({ pageParam }) => call(op, { ...input, limit: PAGE_SIZE, before: pageParam }),
    initialPageParam: undefined as string | number | undefined,
    getNextPageParam: (page) => {
      const last = page[PAGE_SIZE - 1];
      return last && cursor(last);
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { data, error, hasNextPage, isFetching, fetchNextPage } = query;
  return {
    items: data?.pages.flat() as OpOutput<O> | undefined,
    error,
    loadMore: hasNextPage && !isFetching && !error ? fetchNextPage : undefined,
  };
}

interface MutationOptions<O extends Op> {
  onSuccess?: (output: OpOutput<O>, input: OpInput<O>) => void;
  onError?: (error: ApiError, input: OpInput<O>) => void;
  /** The caller shows the error. Without this or onError, it becomes a toast. */
  quiet?: boolean;
}

export function useOpMutation<O extends Op>(op: O, { quiet, onSuccess, onError }: MutationOptions<O> = {}) {
  return useMutation<OpOutput<O>, ApiError, OpInput<O>>({
    mutationFn: (input) => call(op, input),
    meta: { quiet: quiet || !!onError },
    onSuccess,
    onError,
  });
}
